//! What is written over the picture: measurements, and how far a drag has come.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, TextFormat, Vec2, vec2};
use glam::{DQuat, DVec3};
use pick3d::intersect::Plane;

use super::active_drag::ActiveDrag;
use super::coordinates::position_of;
use super::overlay::{Overlay, PALE, SHADE};
use crate::document::Document;
use crate::measure::{Dimension, Entity, Measurement, Measuring};
use crate::quantity::{Precision, Quantity};
use crate::theme::{CYAN, ORANGE};

const YELLOW: Color32 = Color32::from_rgb(255, 224, 102);
/// From a label's corner to what it is about.
const LEADER: Vec2 = vec2(18.0, 18.0);
const PADDING: Vec2 = vec2(6.0, 4.0);

pub(super) struct Annotations<'a> {
    overlay: &'a Overlay<'a>,
    document: &'a Document,
    /// Where each label points, with its text and colour. They are painted last, over every line.
    labels: Vec<(Pos2, Vec<String>, Color32)>,
    /// Of the lines painted so far.
    segments: Vec<[Pos2; 2]>,
}

impl<'a> Annotations<'a> {
    pub(super) fn paint(
        overlay: &'a Overlay<'a>,
        document: &'a Document,
        measuring: &Measuring,
        drag: Option<&ActiveDrag>,
        cursor: Option<Pos2>,
    ) {
        let mut this = Self { overlay, document, labels: Vec::new(), segments: Vec::new() };
        for (number, result) in (1..).zip(&measuring.results).filter(|(_, it)| !it.is_stale(document)) {
            let place = this.measurement(result, YELLOW);
            let title = format!("{number}  {}", result.title(document));
            this.label(place, title, &result.quantities(), YELLOW);
        }
        // Labels that dodged the lines at the cursor would jump about.
        let obstacles = std::mem::take(&mut this.segments);
        if let Some(first) = &measuring.first {
            this.entity(first, Stroke::new(2.0, ORANGE));
        }
        if let Some(entity) = &measuring.hovered.entity {
            this.entity(entity, Stroke::new(2.0, CYAN));
            overlay.snap(&entity.snapped);
            this.label(cursor, entity.title(document), &entity.sizes, CYAN);
        } else if measuring.is_slow() {
            this.label(cursor, "Measuring…".into(), &[], PALE);
        }
        if let Some(next) = measuring.hovered.measurement.as_ref().filter(|it| it.dimension.is_some()) {
            let place = this.measurement(next, ORANGE);
            this.label(place, next.title(document), &next.quantities(), ORANGE);
        }
        if let Some(drag) = drag {
            let cursor = Some(position_of(drag.cursor));
            this.label(cursor, drag.prompt(), &drag.transformation().amount.quantities(), PALE);
        }
        this.paint_labels(&obstacles);
    }

    /// The parts that are in view, and that the planes keep.
    fn strip(&self, points: &[[f64; 3]], planes: &[Plane]) -> impl Iterator<Item = [Pos2; 2]> {
        points.windows(2).filter_map(move |ends| {
            let [start, end] = self.overlay.view.clip_segment([ends[0], ends[1]], planes)?;
            Some([self.overlay.project(start)?, self.overlay.project(end)?])
        })
    }

    fn line(&mut self, points: &[[f64; 3]], planes: &[Plane], stroke: Stroke) {
        let segments: Vec<_> = self.strip(points, planes).collect();
        for stroke in [Stroke::new(stroke.width + 1.5, SHADE), stroke] {
            self.overlay.painter.extend(segments.iter().map(|&ends| Shape::line_segment(ends, stroke)));
        }
        self.segments.extend(segments);
    }

    fn dashes(&self, ends: [DVec3; 2], color: Color32) {
        for ends in self.strip(&ends.map(Into::into), &[]) {
            self.overlay.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, color), 4.0, 3.0));
        }
    }

    fn dot(&self, point: DVec3, color: Color32) {
        if let Some(center) = self.overlay.project(point) {
            self.overlay.painter.circle(center, 3.0, color, Stroke::new(1.0, SHADE));
        }
    }

    fn entity(&mut self, entity: &Entity, stroke: Stroke) {
        // The outline of a cut lies in the plane, where rounding would clip half of it.
        let planes = if entity.snapped.section.is_some() { &[] } else { self.document.scene().sections() };
        entity.outlines.iter().for_each(|outline| self.line(outline, planes, stroke));
        self.dot(entity.anchor, stroke.color);
    }

    /// Gives the place for its label.
    fn measurement(&mut self, measurement: &Measurement, color: Color32) -> Option<Pos2> {
        let stroke = Stroke::new(1.5, color);
        let (ends, middle) = match measurement.dimension {
            None => {
                let entity = &measurement.entities[0];
                self.entity(entity, stroke);
                return self.overlay.project(entity.snapped.point);
            }
            Some(Dimension::Distance(ends)) => {
                self.line(&ends.map(Into::into), &[], stroke);
                (ends, ends[0].midpoint(ends[1]))
            }
            Some(Dimension::Angle { vertex, legs: [a, b] }) => {
                self.line(&[vertex + a, vertex, vertex + b].map(Into::into), &[], stroke);
                let start = a.normalize() * a.length().min(b.length()) * 0.7;
                let turn = a.cross(b).normalize() * a.angle_between(b) / 24.0;
                let at = |step: u8| vertex + DQuat::from_scaled_axis(turn * f64::from(step)) * start;
                self.line(&(0..=24).map(|step| at(step).into()).collect::<Vec<_>>(), &[], stroke);
                ([vertex + a, vertex + b], at(12))
            }
        };
        for (end, entity) in ends.into_iter().zip(&measurement.entities) {
            self.dot(end, color);
            if !entity.is_object() {
                self.dashes([end, entity.anchor], color);
            }
        }
        self.overlay.project(middle)
    }

    /// The side panel has the quantities after the first two.
    fn label(&mut self, place: Option<Pos2>, title: String, quantities: &[Quantity], color: Color32) {
        let precision = Precision::of(self.document);
        let lines = [title].into_iter().chain(quantities.iter().take(2).map(|it| precision.quantity(it)));
        self.labels.extend(place.map(|place| (place, lines.collect(), color)));
    }

    /// Each goes in the nearest free place that is in view, and off the obstacles if it can.
    fn paint_labels(self, obstacles: &[[Pos2; 2]]) {
        let (painter, mut taken) = (&self.overlay.painter, Vec::<Rect>::new());
        let view = painter.clip_rect();
        for (place, lines, color) in self.labels.into_iter().filter(|label| view.contains(label.0)) {
            let mut job = LayoutJob::default();
            job.wrap.max_width = 320.0;
            for (number, line) in lines.iter().enumerate() {
                let (size, color) = [(11.5, color), (14.0, Color32::WHITE), (11.5, PALE)][number];
                let text = if number == 0 { line.clone() } else { format!("\n{line}") };
                job.append(&text, 0.0, TextFormat::simple(FontId::proportional(size), color));
            }
            let galley = painter.layout_job(job);
            let size = galley.size() + 2.0 * PADDING;
            let beside = |index: u8| {
                let side = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)]
                    [usize::from(index % 4)];
                let corner = place + side * LEADER * f32::from(1 + index / 4 * 2);
                Rect::from_two_pos(corner, corner + side * size)
            };
            let is_free =
                |rect: &Rect| view.contains_rect(*rect) && !taken.iter().any(|other| other.intersects(*rect));
            let is_in_the_way = |rect: &Rect| obstacles.iter().any(|&segment| crosses(segment, *rect));
            let rect = (0..16).map(beside).filter(is_free).min_by_key(is_in_the_way).unwrap_or(beside(0));
            taken.push(rect);
            let border = Stroke::new(1.0, color);
            painter.line_segment([place, rect.clamp(place)], border);
            painter.rect(rect, 3.0, Color32::from_black_alpha(215), border, StrokeKind::Inside);
            painter.galley(rect.min + PADDING, galley, color);
        }
    }
}

fn crosses([start, end]: [Pos2; 2], rect: Rect) -> bool {
    let normal = (end - start).rot90();
    Rect::from_two_pos(start, end).intersects(rect)
        && normal.dot(rect.center() - start).abs() <= normal.abs().dot(rect.size() / 2.0)
}
