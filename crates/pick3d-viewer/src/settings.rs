//! What the toolbar and the panels choose.

use pick3d::interact::{self, Space};

/// Of a joint, a light or a camera, in logical pixels.
pub(crate) const MARKER_RADIUS: f64 = 6.0;

/// How to pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    Bounds,
    #[default]
    Ray,
    IdBuffer,
}

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Rectangle,
    Lasso,
    Brush,
    Measure,
    Move,
    Rotate,
    Scale,
    Slide,
    Spring,
}

impl Tool {
    pub(crate) fn moves_objects(self) -> bool {
        !matches!(self, Self::Rectangle | Self::Lasso | Self::Brush | Self::Measure)
    }

    pub(crate) fn gizmo(self) -> Option<interact::Tool> {
        match self {
            Self::Move => Some(interact::Tool::Translate),
            Self::Rotate => Some(interact::Tool::Rotate),
            Self::Scale => Some(interact::Tool::Scale),
            _ => None,
        }
    }

    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Rectangle => "Click, or drag a rectangle. Shift adds, Ctrl subtracts.",
            Self::Lasso => "Draw round things. Shift adds, Ctrl subtracts.",
            Self::Brush => "Paint over things. Shift adds, Ctrl subtracts.",
            Self::Measure => "Click two things for their distance or angle, or one twice to keep its size.",
            Self::Move => "Click to select, and again for what is behind. Drag an object or its gizmo.",
            Self::Rotate => "Select an object and drag a ring. Ctrl turns in steps.",
            Self::Scale => "Select an object and drag a knob. Ctrl scales in steps.",
            Self::Slide => "Drag an object across the surfaces of the others.",
            Self::Spring => "Drag an object, and it follows on a spring.",
        }
    }
}

/// What the measuring tool takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measured {
    /// Corners, centres, midpoints, edges and recovered surfaces.
    #[default]
    Features,
    /// Vertices, and any point of a surface.
    Points,
    Objects,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) measured: Measured,
    pub(crate) space: Space,
    pub(crate) method: Method,
    pub(crate) x_ray: bool,
    pub(crate) encloses: bool,
    pub(crate) snaps: bool,
    pub(crate) shows_ids: bool,
    pub(crate) clouds: crate::render::CloudStyle,
    /// In logical pixels.
    pub(crate) brush_radius: f64,
}

/// A plane at right angles to an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Section {
    pub(crate) is_on: bool,
    pub(crate) axis: usize,
    /// The plane's coordinate on its axis. Until it is set, the plane is in the middle of the scene.
    pub(crate) offset: Option<f64>,
    pub(crate) is_flipped: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Playback {
    pub(crate) animation: Option<usize>,
    pub(crate) seconds: f64,
    pub(crate) is_playing: bool,
}
