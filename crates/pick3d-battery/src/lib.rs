//! The tests that every [id renderer](pick3d::id_buffer::AsyncIdRenderer) must pass. Ray queries are the reference.

mod compare;
pub mod drawn_things;
pub mod frames;
pub mod gestures;
pub mod groups;
pub mod points_and_lines;
pub mod precision;
mod scenes;
pub mod surfaces;

/// Expands to a `#[test]` for each case. Every one evaluates the expression to get a renderer of its own.
///
/// After `@run`, it runs them in turn instead, where there is no test harness.
#[macro_export]
macro_rules! battery {
    ($renderer:expr) => {
        $crate::battery!(@cases tests $renderer);
    };
    (@run $renderer:expr) => {
        $crate::battery!(@cases calls $renderer);
    };
    (@cases $form:ident $renderer:expr) => {
        $crate::battery!(@$form $renderer;
            surfaces::instances_match_rays,
            surfaces::mirrors_keep_their_fronts,
            surfaces::poses_are_drawn,
            surfaces::cutouts_are_holes,
            surfaces::any_number_of_sections_cut,
            surfaces::locked_occluders_hide_and_non_occluders_do_not,
            surfaces::shapes_match_rays,
            surfaces::nothing_is_background,
            groups::hidden_groups_are_not_drawn,
            groups::marquees_select_groups,
            points_and_lines::points_and_markers_are_discs,
            points_and_lines::lines_have_no_gaps,
            drawn_things::wide_lines_and_labels_match_clicks,
            drawn_things::objects_on_top_match_rays,
            drawn_things::priorities_break_ties,
            precision::map_coordinates_keep_their_detail,
            precision::a_floor_passes_through_a_tiny_near_plane,
            precision::shared_edges_have_one_owner,
            precision::scale_factor_and_offset_place_the_pixels,
            precision::more_ids_than_16_bits_hold,
            frames::edits_show_in_the_next_frame,
            frames::a_late_buffer_names_what_was_drawn,
            frames::queued_frames_arrive_in_order,
            gestures::clicks_and_cycling_match_rays,
            gestures::marquees_select_what_is_visible
        );
    };
    (@calls $renderer:expr; $($module:ident::$case:ident),*) => {$(
        $crate::$module::$case(&mut $renderer);
    )*};
    (@tests $renderer:expr; $($module:ident::$case:ident),*) => {$(
        #[test]
        fn $case() {
            $crate::$module::$case(&mut $renderer);
        }
    )*};
}
