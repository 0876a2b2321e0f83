//! A loop on all cores, for the queries that the core has no batch of.

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Array, RowReader};
use crate::error::{Error, Result};
use crate::memory::AnswerBytes;
use crate::run::Interrupt;

/// Enough that handing a job to another core costs little beside it.
const ROWS_PER_JOB: usize = 256;
/// A job reports its answers' size at its end, and whenever they have grown by this much.
const BYTES_PER_COUNT: usize = 1 << 18;

/// What one job of a batch gathers.
pub(crate) trait Gathered: Default + Send {
    fn bytes(&self) -> usize;
}

impl<T: Send> Gathered for Vec<T> {
    fn bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

/// What each job of a batch has gathered, in the order of the rows.
pub(crate) struct Answers<J>(Vec<J>);

impl<J> Answers<J> {
    /// One list from each job, end to end. numpy allocates it, in huge pages or with a `MemoryError`.
    pub(crate) fn joined<'py, U: Element + Copy>(
        &self,
        py: Python<'py>,
        list: impl Fn(&J) -> &[U],
    ) -> PyResult<Bound<'py, PyArray1<U>>> {
        let lists = Vec::from_iter(self.0.iter().map(list));
        let length: usize = lists.iter().map(|list| list.len()).sum();
        let array: Bound<'_, PyArray1<U>> =
            py.import("numpy")?.call_method1("empty", (length, U::get_dtype(py)))?.cast_into()?;
        let mut borrowed = array.readwrite();
        let mut rest = borrowed.as_slice_mut()?;
        py.detach(|| {
            for list in lists {
                rest.split_off_mut(..list.len()).unwrap_or_default().copy_from_slice(list);
            }
        });
        Ok(array)
    }
}

impl<T> Answers<Vec<T>> {
    /// `N` numbers from each answer.
    pub(crate) fn column<U: Copy, const N: usize>(&self, numbers: impl Fn(&T) -> [U; N]) -> Array<U> {
        let mut column = Vec::with_capacity(self.0.iter().map(Vec::len).sum());
        self.0.iter().for_each(|job| column.extend(job.iter().map(&numbers)));
        Array(column.into_flattened())
    }
}

/// Calls `answer` with each row's number and its vector from each of the inputs, which are equally long. It may add
/// any number of answers to those of its job.
pub(crate) fn answer_rows<J: Gathered, const INPUTS: usize, const N: usize>(
    inputs: [RowReader<'_>; INPUTS],
    interrupt: &Interrupt,
    answer: impl Fn(usize, [[f64; N]; INPUTS], &mut J) -> std::result::Result<(), pick3d::Error> + Sync,
) -> Result<Answers<J>> {
    let (count, total) = (inputs[0].count, AnswerBytes::default());
    let job = |job: usize| {
        let first = job * ROWS_PER_JOB;
        let length = ROWS_PER_JOB.min(count - first);
        let vectors = inputs.iter().map(|input| input.strided(first, length).to_vec::<N>());
        let vectors = vectors.collect::<std::result::Result<Vec<_>, _>>()?;
        let mut answers = J::default();
        let mut counted = 0;
        for offset in (0..length).take_while(|_| !interrupt.is_set()) {
            let row = first + offset;
            answer(row, std::array::from_fn(|input| vectors[input][offset]), &mut answers)
                .map_err(|error| Error::value(format!("row {row}: {error}")))?;
            if offset + 1 == length || answers.bytes() > counted + BYTES_PER_COUNT {
                let more = answers.bytes() - std::mem::replace(&mut counted, answers.bytes());
                total.grow(more as u64).inspect_err(|_| interrupt.set())?;
            }
        }
        Ok(answers)
    };
    let jobs: Vec<Result<_>> = match count.div_ceil(ROWS_PER_JOB) {
        jobs @ ..=1 => (0..jobs).map(job).collect(),
        jobs => (0..jobs).into_par_iter().with_max_len(1).map(job).collect(),
    };
    jobs.into_iter().collect::<Result<_>>().map(Answers)
}
