//! Many queries at once, into the caller's arrays.

use std::ops::Range;

use super::Query;
use crate::base::{Error, Progress, ProgressFn, Strided, Threads};
use crate::intersect::Ray;
use crate::proximity::ProximityHit;
use crate::sbvh::STREAM_SIZE;
use crate::traverse::Hit;

/// The caller's arrays, for a batch to fill. Each that is given must have a row for each query of the batch.
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
/// # scene.add(Object::new(ball))?;
/// let (origins, directions) = ([[0.0, 5.0, 0.0], [2.0, 5.0, 0.0]], [[0.0, -1.0, 0.0]; 2]);
/// let mut distances = [0.0; 2];
/// let mut columns = HitColumns::default();
/// columns.distance = Some(&mut distances);
/// scene.query_world().cast_into(origins[..].into(), directions[..].into(), f64::INFINITY, columns)?;
/// assert_eq!(distances, [4.0, f64::INFINITY]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct HitColumns<'a> {
    /// The object's handle, as [bits](crate::ObjectId::to_bits). `u64::MAX` for a miss.
    pub object: Option<&'a mut [u64]>,
    /// 0 for a miss.
    pub tag: Option<&'a mut [u64]>,
    /// Infinity for a miss.
    pub distance: Option<&'a mut [f64]>,
    /// NaN for a miss.
    pub point: Option<&'a mut [[f64; 3]]>,
    /// NaN for a miss.
    pub normal: Option<&'a mut [[f64; 3]]>,
    /// `u32::MAX` where the hit has none.
    pub face: Option<&'a mut [u32]>,
    /// `u32::MAX` where the hit has none.
    pub vertices: Option<&'a mut [[u32; 3]]>,
    /// NaN where the hit has none.
    pub barycentric: Option<&'a mut [[f64; 3]]>,
    /// `u32::MAX` where the hit has none.
    pub group: Option<&'a mut [u32]>,
    /// The plane of a [cap](Hit::section). `u32::MAX` where the hit is not on one.
    pub section: Option<&'a mut [u32]>,
    /// The [segment](ProximityHit::edge) of a line. `u32::MAX` where the hit has none, as no ray's has.
    pub edge: Option<&'a mut [[u32; 2]]>,
    /// The [point](ProximityHit::vertex) of a cloud. `u32::MAX` where the hit has none, as no ray's has.
    pub vertex: Option<&'a mut [u32]>,
}

/// Somewhere to put one answer for each query of a batch.
pub(super) trait Columns<T>: Send + Sized {
    fn has_rows(&self, count: usize) -> bool;

    /// Takes off the first rows, of which there must be enough.
    fn split_off(&mut self, count: usize) -> Self;

    fn write(&mut self, row: usize, answer: T);
}

impl<T: Send> Columns<T> for &mut [T] {
    fn has_rows(&self, count: usize) -> bool {
        self.len() == count
    }

    fn split_off(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).unwrap_or_default()
    }

    #[inline]
    fn write(&mut self, row: usize, answer: T) {
        self[row] = answer;
    }
}

/// Each column with its value for a hit, and for none.
macro_rules! hit_columns {
    ($kind:ty, $hit:ident => $($column:ident: $value:expr, $missing:expr;)*) => {
        impl Columns<Option<$kind>> for HitColumns<'_> {
            fn has_rows(&self, count: usize) -> bool {
                $(self.$column.as_ref().is_none_or(|column| column.has_rows(count)))&&*
            }

            fn split_off(&mut self, count: usize) -> Self {
                Self { $($column: self.$column.as_mut().map(|column| Columns::split_off(column, count))),* }
            }

            #[inline(always)]
            fn write(&mut self, row: usize, hit: Option<$kind>) {
                // One branch for all columns, since whether a ray hits cannot be predicted.
                if let Some($hit) = &hit {
                    $(if let Some(column) = &mut self.$column {
                        column[row] = Option::from($value).unwrap_or($missing);
                    })*
                } else {
                    $(if let Some(column) = &mut self.$column {
                        column[row] = $missing;
                    })*
                }
            }
        }
    };
    ($kind:ty, $hit:ident, $edge:expr, $vertex:expr) => {
        hit_columns! { $kind, $hit =>
            object: $hit.object.to_bits(), u64::MAX;
            tag: $hit.tag, 0;
            distance: $hit.distance, f64::INFINITY;
            point: $hit.point, [f64::NAN; 3];
            normal: $hit.normal, [f64::NAN; 3];
            face: $hit.face, u32::MAX;
            vertices: $hit.vertices, [u32::MAX; 3];
            barycentric: $hit.barycentric, [f64::NAN; 3];
            group: $hit.group, u32::MAX;
            section: $hit.section, u32::MAX;
            edge: $edge, [u32::MAX; 2];
            vertex: $vertex, u32::MAX;
        }
    };
}

hit_columns!(Hit, _hit, None::<[u32; 2]>, None::<u32>);
hit_columns!(ProximityHit, hit, hit.edge, hit.vertex);

/// Columns with the same number of rows for each query. Those that its answer leaves over are misses.
pub(super) struct Lists<C>(pub(super) C, pub(super) usize);

impl<T, C: Columns<Option<T>>> Columns<Vec<T>> for Lists<C> {
    fn has_rows(&self, count: usize) -> bool {
        count.checked_mul(self.1).is_some_and(|rows| self.0.has_rows(rows))
    }

    fn split_off(&mut self, count: usize) -> Self {
        Self(self.0.split_off(count * self.1), self.1)
    }

    fn write(&mut self, row: usize, answers: Vec<T>) {
        let mut answers = answers.into_iter();
        (row * self.1..(row + 1) * self.1).for_each(|row| self.0.write(row, answers.next()));
    }
}

/// The ray in each row of the caller's arrays, once those are checked.
pub(super) fn rays_in(
    origins: Strided<'_>,
    directions: Strided<'_>,
    length: f64,
) -> Result<impl Fn(usize) -> Result<Ray, Error> + Sync, Error> {
    origins.check::<3>("the origins").and(directions.check::<3>("the directions"))?;
    Error::unless(origins.count == directions.count, "the directions", "must be as many as the origins")?;
    Ok(
        #[inline(always)]
        move |row| Ray::new(origins.get::<3>(row), directions.get::<3>(row))?.with_length(length),
    )
}

/// Writes the answer to each row's question, on all cores. Of several errors it gives the first row's, and says which that is.
pub(super) fn fill<Q, T, C: Columns<T>>(
    columns: C,
    count: usize,
    report: Option<ProgressFn<'_>>,
    question: impl Fn(usize) -> Result<Q, Error> + Sync,
    answer: impl Fn(&Q) -> Result<T, Error> + Sync,
) -> Result<(), Error> {
    // Enough that handing a job to another core costs little beside it.
    const ROWS_PER_JOB: usize = 256;
    fill_by(ROWS_PER_JOB, columns, count, report, question, |_, _, _| {}, answer)
}

/// The same, where `together` first gets all of a job's questions, and marks those that it has answered.
pub(super) fn fill_by<Q, T, C: Columns<T>>(
    rows_per_job: usize,
    mut columns: C,
    count: usize,
    report: Option<ProgressFn<'_>>,
    question: impl Fn(usize) -> Result<Q, Error> + Sync,
    together: impl Fn(&[Q], &mut [bool], &mut C) + Sync,
    answer: impl Fn(&Q) -> Result<T, Error> + Sync,
) -> Result<(), Error> {
    Error::unless(columns.has_rows(count), "a column", "must have one row for each query of the batch")?;
    let progress = Progress::new(report);
    progress.expect(count);
    let ranges = (0..count).step_by(rows_per_job).map(|first| first..count.min(first + rows_per_job));
    let jobs = ranges.map(|rows| (columns.split_off(rows.len()), rows)).collect();
    let results = Threads::All.map(jobs, |(mut columns, rows): (C, Range<usize>)| {
        // In a loop of its own, the processor reads and checks several rows at once, and no answer waits for its row.
        let mut questions = Vec::with_capacity(rows.len());
        for row in rows.clone().take_while(|_| !progress.is_cancelled()) {
            questions.push(question(row).map_err(|error| error.at(row))?);
        }
        let mut is_answered = vec![false; questions.len()];
        together(&questions, &mut is_answered, &mut columns);
        for nth in
            (0..questions.len()).filter(|&nth| !is_answered[nth]).take_while(|_| !progress.is_cancelled())
        {
            columns.write(nth, answer(&questions[nth]).map_err(|error| error.at(rows.start + nth))?);
        }
        progress.advance(rows.len());
        Ok(())
    });
    results.into_iter().collect::<Result<(), Error>>().and_then(|()| progress.finish())
}

impl<'a, V> Query<'a, V> {
    /// What [`cast`](Self::cast) gives for each ray, in their order. With the `rayon` feature it uses all cores.
    ///
    /// A large batch first [optimizes](crate::Scene::optimize) the scene.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
    /// # scene.add(Object::new(ball))?;
    /// let down = [0.0, -1.0, 0.0];
    /// let hits = scene.query_world().cast_batch(&[Ray::new([0.0, 5.0, 0.0], down)?, Ray::new([2.0, 5.0, 0.0], down)?]);
    /// assert_eq!(hits[0].map(|hit| hit.distance), Some(4.0));
    /// assert_eq!(hits[1], None);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn cast_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let mut hits = vec![None; rays.len()];
        // With sound rays and nobody to cancel it, it cannot fail.
        _ = self.fill_first_hits(&mut hits[..], rays.len(), None, |row| Ok(rays[row]));
        hits
    }

    /// The same for rays of this length, from the caller's arrays and into the caller's [columns](HitColumns).
    ///
    /// It reports progress and can be cancelled. After an error, the columns are partly filled.
    pub fn cast_into(
        &self,
        origins: Strided<'_>,
        directions: Strided<'_>,
        length: f64,
        columns: HitColumns<'_>,
    ) -> Result<(), Error> {
        self.fill_first_hits(
            columns,
            origins.count,
            self.context.progress,
            rays_in(origins, directions, length)?,
        )
    }

    fn fill_first_hits<C: Columns<Option<Hit>>>(
        &self,
        columns: C,
        count: usize,
        report: Option<ProgressFn<'_>>,
        ray: impl Fn(usize) -> Result<Ray, Error> + Sync,
    ) -> Result<(), Error> {
        let context = &self.context;
        context.count_rays(count);
        let as_stream = |rays: &[Ray], is_answered: &mut [bool], columns: &mut C| {
            context.first_hits_by_sbvh(
                rays,
                is_answered,
                #[inline(always)]
                |nth, hit| columns.write(nth, hit),
            );
        };
        fill_by(STREAM_SIZE, columns, count, report, ray, as_stream, |ray| Ok(context.first_hit(ray)))
    }
}

impl Query<'_> {
    /// What [`pick`](Self::pick) gives for each cursor, as [`cast_into`](Self::cast_into) does for rays.
    pub fn pick_into(&self, cursors: Strided<'_>, columns: HitColumns<'_>) -> Result<(), Error> {
        cursors.check::<2>("the cursors")?;
        self.context.count_rays(cursors.count);
        let ray = |row| self.ray_under(cursors.get::<2>(row));
        fill(columns, cursors.count, self.context.progress, ray, |ray| {
            Ok(ray.and_then(|ray| self.context.first_on_screen(&ray)))
        })
    }
}
