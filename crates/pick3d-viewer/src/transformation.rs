//! A drag as numbers, which can be read, and typed over while it lasts or afterwards.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use pick3d::interact::Motion;

use crate::document::Document;
use crate::editor::{Editor, Transforms};
use crate::quantity::{Quantity, Value, parse_number};
use crate::result::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Move(DVec3),
    Turn {
        axis: DVec3,
        degrees: f64,
    },
    /// The matrix projects on to the directions that grow.
    Scale {
        directions: DMat3,
        factor: f64,
    },
}

impl Amount {
    /// With the axis or the directions of a motion of under half a turn, if it turns or scales.
    pub(crate) fn like(motion: Motion) -> Option<Self> {
        let linear = DMat3::from_mat4(DMat4::from_cols_array_2d(&motion.matrix()));
        if motion.angle().abs() > 1e-3 {
            let axis = DQuat::from_mat3(&linear).xyz().normalize() * motion.angle().signum();
            Some(Self::Turn { axis, degrees: 0.0 })
        } else if (motion.scale() - 1.0).abs() > 1e-3 {
            Some(Self::Scale { directions: (linear - DMat3::IDENTITY) / (motion.scale() - 1.0), factor: 1.0 })
        } else {
            None
        }
    }

    /// As far as a motion of the same kind has come.
    pub(crate) fn following(self, motion: Motion) -> Self {
        match self {
            Self::Move(_) => Self::Move(motion.translation().into()),
            Self::Turn { axis, .. } => Self::Turn { axis, degrees: motion.angle().to_degrees() },
            Self::Scale { directions, .. } => Self::Scale { directions, factor: motion.scale() },
        }
    }

    /// The same kind by what was typed, if that makes sense. One distance goes the way that the move does.
    pub(crate) fn typed(self, text: &str) -> Option<Self> {
        let numbers = text.split_whitespace().map(parse_number).collect::<Option<Vec<_>>>()?;
        match (self, &numbers[..]) {
            (Self::Move(shift), &[distance]) => Some(Self::Move(shift.try_normalize()? * distance)),
            (Self::Move(_), &[x, y, z]) => Some(Self::Move(DVec3::new(x, y, z))),
            (Self::Turn { axis, .. }, &[degrees]) => Some(Self::Turn { axis, degrees }),
            (Self::Scale { directions, .. }, &[factor]) if factor > 0.0 => {
                Some(Self::Scale { directions, factor })
            }
            _ => None,
        }
    }

    /// What may be typed.
    pub(crate) fn wanted(self) -> &'static str {
        match self {
            Self::Move(_) => "a distance, or X Y Z",
            Self::Turn { .. } => "an angle in degrees",
            Self::Scale { .. } => "a factor above 0",
        }
    }

    pub(crate) fn quantities(self) -> Vec<Quantity> {
        match self {
            Self::Move(shift) => vec![("move", Value::Size(shift.length())), ("", Value::Vector(shift))],
            Self::Turn { degrees, .. } => vec![("rotate", Value::Degrees(degrees))],
            Self::Scale { factor, .. } => vec![("scale", Value::Factor(factor))],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Transformation {
    pub(crate) amount: Amount,
    pub(crate) pivot: DVec3,
    /// The objects, none of which is under another, with the transforms that they began with.
    pub(crate) originals: Transforms,
}

impl Transformation {
    /// Puts the objects where the amount takes them from where they began.
    pub(crate) fn place(&self, document: &mut Document) -> Result {
        let (linear, shift) = match self.amount {
            Amount::Move(shift) => (DMat3::IDENTITY, shift),
            Amount::Turn { axis, degrees } => {
                (DMat3::from_axis_angle(axis, degrees.to_radians()), DVec3::ZERO)
            }
            Amount::Scale { directions, factor } => {
                (DMat3::IDENTITY + directions * (factor - 1.0), DVec3::ZERO)
            }
        };
        let change = DAffine3::from_mat3_translation(linear, self.pivot - linear * self.pivot + shift);
        let affine = |columns| DAffine3::from_mat4(DMat4::from_cols_array_2d(&columns));
        document.edit(|scene| {
            let mut transforms = self.originals.clone();
            for (id, local) in &mut transforms {
                let parent = scene.object(*id)?.parent().map(|parent| scene.object(parent)).transpose()?;
                let above = parent.map_or(DAffine3::IDENTITY, |parent| affine(parent.world_transform()));
                *local = DMat4::from(above.inverse() * change * above * affine(*local)).to_cols_array_2d();
            }
            scene.set_transforms(transforms)
        })
    }
}

/// A drag that has ended.
pub(crate) struct LastDrag {
    transformation: Transformation,
    /// The editor's, just after it.
    version: u64,
}

impl LastDrag {
    pub(crate) fn new(transformation: Transformation, editor: &Editor) -> Self {
        Self { transformation, version: editor.version() }
    }

    /// There is none once the drag is undone, or another edit follows it.
    pub(crate) fn amount(&self, editor: &Editor) -> Option<Amount> {
        (self.version == editor.version()).then_some(self.transformation.amount)
    }

    /// Makes it over by another amount, as a step to undo.
    pub(crate) fn correct(&mut self, editor: &mut Editor, amount: Amount) -> Result {
        let corrected = Transformation { amount, ..self.transformation.clone() };
        let before = editor.transforms_now(&corrected.originals)?;
        corrected.place(&mut editor.document)?;
        editor.record_move(before)?;
        *self = Self::new(corrected, editor);
        Ok(())
    }
}
