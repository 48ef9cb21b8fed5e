//! Stand-ins for the compiled routines behind caret's `knn3` and `knnreg`.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::stats::neighbours::{Neighbours, votes, winner};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        ".caret.knn3(k, l, rows, points, width, train, y, test, votes, classes, cv, use.all, all_vote)",
        shares,
    )
    .inert(&["width", "votes", "cv", "all_vote"]),
    Builtin::new(".caret.knn3reg(k, rows, points, width, train, y, test, means, cv, use.all)", means)
        .inert(&["width", "means", "cv"]),
];

/// The training rows near each test row.
fn neighbourhoods(call: &mut Call) -> Result<Vec<Vec<usize>>> {
    let train: Vector<f64> = call.arg("train")?;
    let test: Vector<f64> = call.arg("test")?;
    let (rows, points): (usize, usize) = (call.arg("rows")?, call.arg("points")?);
    let k = call.arg("k")?;
    let is_whole = train.len().is_multiple_of(rows) && call.value("y")?.len() == rows;
    if !(1..=rows).contains(&k)
        || !is_whole
        || (train.len() / rows).saturating_mul(points) != test.len()
    {
        bail!("dims of 'test' and 'train' differ");
    } else if train.is_empty() || !train.iter().chain(&test).all(|x| x.is_finite()) {
        bail!("NA/NaN/Inf in foreign function call");
    }
    let columns = train.chunks(rows).collect();
    let neighbours = Neighbours { columns, rows, k, with_ties: call.arg("use.all")? };
    let near = |point: usize| {
        interrupt::poll()?;
        Ok(neighbours.nearest(test[point..].iter().step_by(points).copied(), None))
    };
    (0..points).map(near).collect()
}

fn shares(call: &mut Call) -> Result<Value> {
    let count: usize = call.arg("classes")?;
    let codes: Vector<i32> = call.arg("y")?;
    let classes: Vec<usize> = codes.iter().map(|&code| (code as usize).wrapping_sub(1)).collect();
    if classes.iter().any(|&class| class >= count) {
        bail!("invalid classes");
    }
    let neighbourhoods = neighbourhoods(call)?;
    room_for::<f64>(count.saturating_mul(neighbourhoods.len()))?;
    let ballots: Vec<_> = neighbourhoods.iter().map(|rows| votes(rows, &classes, count)).collect();
    // The real routine also picks a winner, which caret does not use, but which takes random numbers.
    let (k, least) = (call.arg("k")?, call.arg("l")?);
    with_generator(call.session, |random| {
        for votes in &ballots {
            winner(votes, k, least, random);
        }
    })?;
    let shares = ballots
        .iter()
        .zip(&neighbourhoods)
        .flat_map(|(votes, rows)| votes.iter().map(|&votes| votes as f64 / rows.len() as f64));
    Ok(Value::record([("all_vote", shares.collect::<Value>())]))
}

fn means(call: &mut Call) -> Result<Value> {
    /// caret reads the result from this argument, as `.C` returns them.
    const RESULT: usize = 7;
    let y: Vector<f64> = call.arg("y")?;
    let mean = |rows: &Vec<usize>| rows.iter().map(|&row| y[row]).sum::<f64>() / rows.len() as f64;
    let mut arguments = vec![Value::Null; RESULT];
    arguments.push(neighbourhoods(call)?.iter().map(mean).collect());
    Ok(Value::list(arguments))
}
