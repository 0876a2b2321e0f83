//! Puts the viewer's questions to pick3d, by the chosen method.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use pick3d::id_buffer::{Area, Granularity, IdBuffer, IdRenderer};
use pick3d::{
    Accuracy, Candidate, Clickable, Cycler, Geometry, Mode, ObjectId, ObjectRef, Query, Region, Scene,
    Selection, Snap, Snapped, Target, View,
};
use pick3d_wgpu::{Error, WgpuRenderer};

use crate::document::{Document, is_marker};
use crate::settings::{Method, Settings};

/// How far from the cursor a point, a line or a vertex may be, in logical pixels.
pub(crate) const PICK_RADIUS: f64 = 10.0;

/// Makes a query see what is drawn.
pub(crate) fn visibility(query: Query<'_>, settings: Settings) -> Result<Query<'_>, pick3d::Error> {
    let query = query.point_size(settings.clouds.point_size)?;
    Ok(if settings.x_ray { query.x_ray() } else { query.visible_only() })
}

/// An object, or one of its faces, edges or vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ElementRef {
    pub(crate) object: ObjectId,
    pub(crate) element: Option<u32>,
}

impl ElementRef {
    pub(crate) fn selection(part: Option<Self>, target: Target) -> Result<Selection, Error> {
        let mut selection = Selection::new(target);
        match part {
            Some(Self { object, element: Some(element) }) => selection.insert(object, element)?,
            Some(Self { object, element: None }) => selection.insert_object(object)?,
            None => false,
        };
        Ok(selection)
    }
}

/// What is under the cursor, and how it was found.
#[derive(Clone, Debug)]
pub(crate) struct HoverInfo {
    pub(crate) found: Option<Snapped>,
    pub(crate) part: Option<ElementRef>,
    pub(crate) time: Duration,
    /// The objects that passed the bounds test.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) triangles_tested: usize,
    pub(crate) snap: Option<Snapped>,
}

impl HoverInfo {
    /// With snapping on, it is what the marker is on.
    pub(crate) fn described(&self) -> Option<Snapped> {
        self.snap.or(self.found)
    }
}

pub(crate) struct Picker<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) view: &'a View,
    pub(crate) settings: Settings,
    pub(crate) target: Target,
    /// The document's, which tells what the query leaves out.
    pub(crate) revision: u64,
    document: &'a Document,
    query: Query<'a>,
    ids: &'a RefCell<WgpuRenderer>,
}

impl<'a> Picker<'a> {
    pub(crate) fn new(
        document: &'a Document,
        view: &'a View,
        settings: Settings,
        target: Target,
        ids: &'a RefCell<WgpuRenderer>,
    ) -> Result<Self, Error> {
        let scene = document.scene();
        let query = visibility(document.query(view), settings)?;
        Ok(Self { scene, view, settings, target, revision: document.revision(), document, query, ids })
    }

    /// A box has no faces, so elements are always found exactly.
    fn cursor_query(&self) -> Query<'a> {
        let by_bounds = self.settings.method == Method::Bounds && self.target == Target::Object;
        self.query.accuracy(if by_bounds { Accuracy::BoundingBox } else { Accuracy::Exact })
    }

    fn find(&self, cursor: [f64; 2]) -> Result<Option<Snapped>, Error> {
        // This takes the place of the document's own filter of objects.
        let omissions = self.document.omissions();
        let is_mesh = |object: ObjectRef<'_>| {
            omissions.shows(object) && matches!(object.picked_geometry(), Some(Geometry::Mesh(_)))
        };
        let query = match self.target {
            Target::Vertex => return Ok(self.query.snap(cursor, PICK_RADIUS, Snap::VERTEX)?),
            Target::Edge => return Ok(self.query.snap(cursor, PICK_RADIUS, Snap::EDGE)?),
            Target::Face => self.query.filter(&is_mesh),
            _ => match self.markers_under(cursor)?.first() {
                Some(&marker) => return Ok(Some(marker)),
                None => self.cursor_query(),
            },
        };
        match self.settings.method {
            Method::IdBuffer => query.by_buffer(&mut *self.ids.borrow_mut()).click(cursor, PICK_RADIUS),
            _ => Ok(query.click(cursor, PICK_RADIUS)?),
        }
    }

    /// Markers are painted over everything, so a joint is reached before the skin round it.
    fn markers_under(&self, cursor: [f64; 2]) -> Result<Vec<Snapped>, Error> {
        Ok(self.query.filter(&is_marker).click_all(cursor, 0.0)?)
    }

    pub(crate) fn hover_info(&self, cursor: [f64; 2]) -> Result<HoverInfo, Error> {
        let start = Instant::now();
        let found = self.find(cursor)?;
        let time = start.elapsed();
        let explanation = self.cursor_query().explain_pick(cursor)?;
        let kinds = Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE | Snap::FACE;
        Ok(HoverInfo {
            found,
            part: found.and_then(|found| self.part(found)),
            time,
            candidates: explanation.candidates,
            triangles_tested: explanation.triangles_tested,
            snap: if self.settings.snaps { self.query.snap(cursor, PICK_RADIUS, kinds)? } else { None },
        })
    }

    /// What a click selects. Objects take turns.
    pub(crate) fn click(&self, cycler: &mut Cycler, cursor: [f64; 2]) -> Result<Selection, Error> {
        let found = match self.target {
            Target::Object => cycler.click(self, cursor, PICK_RADIUS)?,
            _ => self.find(cursor)?,
        };
        ElementRef::selection(found.and_then(|found| self.part(found)), self.target)
    }

    pub(crate) fn select(&self, region: &Region) -> Result<Selection, Error> {
        let query = self.query.mode(if self.settings.encloses { Mode::Enclose } else { Mode::Touch });
        // A buffer knows only what is in front.
        if self.settings.method == Method::IdBuffer && !self.settings.x_ray && !self.settings.encloses {
            query.by_buffer(&mut *self.ids.borrow_mut()).select(region, self.target)
        } else if let (Some(model), Target::Object, true) =
            (self.document.model(), self.target, self.settings.encloses)
        {
            Ok(model.select_enclosed(query, region)?)
        } else {
            Ok(query.select(region, self.target)?)
        }
    }

    /// How many things a region would select in x-ray.
    pub(crate) fn count_in_x_ray(&self, region: &Region) -> Result<usize, Error> {
        let settings = Settings { x_ray: true, ..self.settings };
        Ok(Self { settings, query: self.query.x_ray(), ..*self }.select(region)?.len())
    }

    pub(crate) fn id_buffer(&self) -> Result<IdBuffer, Error> {
        let granularity =
            if self.target == Target::Object { Granularity::Object } else { Granularity::Element };
        self.ids.borrow_mut().render(self.query.plan(Area::Viewport, granularity)?)
    }

    fn part(&self, found: Snapped) -> Option<ElementRef> {
        let element = match self.target {
            Target::Object => None,
            target => Some(found.element(self.scene, target)?),
        };
        Some(ElementRef { object: found.object, element })
    }
}

impl Clickable for Picker<'_> {
    type Error = Error;

    fn query(&self) -> Query<'_> {
        self.cursor_query()
    }

    /// The markers come first, and a cycler passes over an object that it meets again.
    fn candidates(&self, cursor: [f64; 2], radius: f64) -> Result<Vec<Snapped>, Error> {
        let rest = match self.settings.method {
            Method::IdBuffer => {
                self.query.by_buffer(&mut *self.ids.borrow_mut()).click_all(cursor, radius)?
            }
            _ => self.cursor_query().click_all(cursor, radius)?,
        };
        let mut found = [self.markers_under(cursor)?, rest].concat();
        if let Some(model) = self.document.model() {
            model.dedup_by_owner(&mut found, |snapped| snapped.object);
        }
        Ok(found)
    }
}
