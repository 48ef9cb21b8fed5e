//! Classifying rows by the classes of the nearest training rows.

use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::library::matrix::solve::numeric_matrix;
use crate::stats::neighbours::{Neighbours, votes, winner};
use crate::system::interrupt;
use crate::system::threads::{WORTH_SHARING, map_tasks};
use crate::value::{DataFrame, Factor, Matrix, NA_INTEGER, Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("knn(train, test, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE)", classify)
        .help("Classifies each test row by a vote among the k nearest training rows.")
        .example("knn(iris[-1, 1:4], iris[1, 1:4], iris$Species[-1], k = 3)"),
    Builtin::new("knn.cv(train, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE)", classify)
        .help("Classifies each training row by a vote among the k nearest others.")
        .example("table(knn.cv(iris[1:4], iris$Species, k = 3), iris$Species)"),
    Builtin::new("knn1(train, test, cl)", classify)
        .help("Gives each test row the class of the nearest training row.")
        .example("knn1(iris[-1, 1:4], iris[1, 1:4], iris$Species[-1])"),
];

fn measurements(call: &mut Call, name: &str) -> Result<Matrix> {
    let frame = DataFrame::view(&call.value(name)?);
    let mut columns = frame.iter().flat_map(DataFrame::named_columns);
    if let Some((column, _)) =
        columns.find(|(_, column)| !column.is_number_like() || Factor::is(column))
    {
        return Err(error!("the column '{column}' of '{name}' is not numeric")
            .hint("distances need numbers: leave it out, or code it with model.matrix()"));
    }
    let matrix = match &frame {
        Some(frame) => Matrix::of(&frame.clone().into())?,
        None => numeric_matrix(call, name)?,
    };
    if matrix.elements().iter().any(|x| !x.is_finite()) {
        bail!("no missing values are allowed");
    }
    Ok(matrix)
}

fn test_rows(call: &mut Call, width: usize) -> Result<Matrix> {
    let mut test = measurements(call, "test")?;
    let given = call.value("test")?;
    if given.is_atomic() && given.dim().is_none() {
        test = Matrix::new(test.elements().clone(), 1, test.rows);
    }
    if test.columns != width {
        bail!("dims of 'test' and 'train' differ");
    }
    Ok(test)
}

fn classify(call: &mut Call) -> Result<Value> {
    let (train, given) = (measurements(call, "train")?, call.value("cl")?);
    let leaves_one_out = !call.has_parameter("test");
    let test = if leaves_one_out { train.clone() } else { test_rows(call, train.columns)? };
    if given.len() != train.rows {
        return Err(error!("'train' and 'class' have different lengths")
            .hint("'cl' is a vector with the class of each training row, such as train$y"));
    }
    let labels = Factor::of(&given)?;
    let Some(classes) = labels.indices().collect::<Option<Vec<usize>>>() else {
        bail!("no missing values are allowed")
    };
    let (mut k, least, with_shares, with_ties) = match call.has_parameter("k") {
        true => (call.arg("k")?, call.arg("l")?, call.arg("prob")?, call.arg("use.all")?),
        false => (1, 0, false, true),
    };
    let available = train.rows.saturating_sub(usize::from(leaves_one_out));
    if k > available {
        call.warn(format!("k = {k} exceeds number {available} of patterns"))?;
        k = available;
    }
    if k < 1 {
        bail!("k = {k} must be at least 1");
    }
    let neighbours =
        Neighbours { columns: train.each_column().collect(), rows: train.rows, k, with_ties };
    let class_count = labels.levels().len();
    let points: Vec<&[f64]> = test.each_column().collect();
    let is_long = test.rows.saturating_mul(train.elements().len()) >= 8 * WORTH_SHARING;
    let ballots = map_tasks(test.rows, is_long, &|row| {
        let point = points.iter().map(|column| column[row]);
        let nearest =
            interrupt::poll().map(|()| neighbours.nearest(point, leaves_one_out.then_some(row)));
        nearest.map(|rows| votes(&rows, &classes, class_count))
    });
    let ballots = ballots.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
    let codes = with_generator(call.session, |random| {
        let winners = ballots.iter().map(|votes| winner(votes, k, least, random));
        winners.map(|winner| winner.map_or(NA_INTEGER, |class| class as i32 + 1)).collect()
    })?;
    let share = |votes: &Vec<usize>| {
        votes.iter().copied().max().unwrap_or(0) as f64 / votes.iter().sum::<usize>() as f64
    };
    let shares = with_shares.then(|| ballots.iter().map(share).collect::<Value>());
    Ok(Value::from(Factor::new(codes, labels.levels().clone(), false))
        .with_attribute("prob", shares))
}
