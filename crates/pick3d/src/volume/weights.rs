//! How strongly bones pull on vertices.

/// One bone's pull on one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// The vertex's number.
    pub vertex: u32,
    /// The bone's index in the list that was asked about.
    pub bone: u32,
    /// More than 0, and at most 1.
    pub weight: f32,
}

/// The pull of some bones on an object's vertices, from [`Query::vertex_weights`](crate::Query::vertex_weights).
///
/// Only weights above zero are stored. They are in order of vertex, then strongest first, then in order of bone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights {
    influences: Vec<Influence>,
}

impl Weights {
    pub(crate) fn new(mut influences: Vec<Influence>) -> Self {
        influences.retain(|influence| influence.weight > 0.0);
        // Each bone's influences come in order of vertex, and a stable sort merges such runs.
        influences.sort_by(|a, b| {
            a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)).then(a.bone.cmp(&b.bone))
        });
        Self { influences }
    }

    /// Every influence.
    pub fn influences(&self) -> &[Influence] {
        &self.influences
    }

    /// The influences on one vertex, strongest first. There are none if no bone reaches it.
    pub fn of(&self, vertex: u32) -> &[Influence] {
        let rest = &self.influences[self.influences.partition_point(|other| other.vertex < vertex)..];
        &rest[..rest.partition_point(|other| other.vertex == vertex)]
    }

    /// Keeps at most this many bones for each vertex. Do it before [normalising](Self::normalized).
    #[must_use]
    pub fn strongest(self, count: usize) -> Self {
        let by_vertex = self.influences.chunk_by(|a, b| a.vertex == b.vertex);
        Self { influences: by_vertex.flat_map(|all| all.iter().take(count)).copied().collect() }
    }

    /// Scales the weights of each vertex that has any, so that they add up to 1.
    #[must_use]
    pub fn normalized(mut self) -> Self {
        for influences in self.influences.chunk_by_mut(|a, b| a.vertex == b.vertex) {
            let total: f64 = influences.iter().map(|influence| f64::from(influence.weight)).sum();
            for influence in influences {
                influence.weight = (f64::from(influence.weight) / total) as f32;
            }
        }
        Self::new(self.influences)
    }
}
