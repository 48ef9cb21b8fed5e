//! The method of Nelder and Mead (1965), in the form of Nash's (1990) algorithm 19.

use super::{Limits, Objective, Point, Search, Stop, moved};

/// The factors by which the worst vertex is moved.
pub struct Simplex {
    pub reflection: f64,
    pub contraction: f64,
    pub expansion: f64,
}

/// What is left to do when no move improves the worst vertex.
const SHRINK: &str = "SHRINK";

type Vertex = (Point, f64);

fn vertex<F: Objective>(f: &mut F, search: &mut Search, x: Point) -> Result<Vertex, F::Error> {
    const NOT_COMPUTABLE: f64 = 1e35;
    let value = search.value_at(f, &x)?;
    Ok((x, if value.is_finite() { value } else { NOT_COMPUTABLE }))
}

impl Simplex {
    /// The limit on iterations counts evaluations of `f`.
    pub fn minimise<F: Objective>(
        &self,
        f: &mut F,
        search: &mut Search,
        limits: Limits,
    ) -> Result<Stop, F::Error> {
        let (start, n) = (search.x.clone(), search.x.len());
        let tolerance = limits.relative * (search.value.abs() + limits.relative);
        let edge = 0.1 * Some(start.amax()).filter(|&largest| largest > 0.0).unwrap_or(1.0);
        f.report(&|| format!("Stepsize computed as {edge:.6}"))?;
        let mut vertices = vec![(start.clone(), search.value)];
        for i in 0..n {
            vertices.push(vertex(f, search, moved(&start, i, start[i] + edge))?);
        }
        let (mut best, mut size, mut action) = (0, edge * n as f64, "BUILD");
        loop {
            let mut worst = best;
            for (i, &(_, value)) in vertices.iter().enumerate() {
                best = if value < vertices[best].1 { i } else { best };
                worst = if value > vertices[worst].1 { i } else { worst };
            }
            (search.x, search.value) = vertices[best].clone();
            if vertices[worst].1 <= search.value + tolerance || search.value <= limits.absolute {
                return Ok(Stop::SmallGain);
            }
            let (count, high, low) = (search.evaluations, vertices[worst].1, search.value);
            f.report(&|| format!("{action:16}{count:4} {high:.6} {low:.6}"))?;
            action = self.improve(f, search, &mut vertices, worst)?;
            if search.evaluations > limits.iterations {
                return Ok(Stop::IterationLimit);
            }
            if action == SHRINK {
                let shrunk = |(x, _): &Vertex| (x - &search.x) * self.contraction + &search.x;
                let shrunk: Vec<Point> = vertices.iter().map(shrunk).collect();
                let new_size = shrunk.iter().map(|x| (x - &search.x).abs().sum()).sum();
                if new_size >= std::mem::replace(&mut size, new_size) {
                    return Ok(Stop::Stuck);
                }
                for (i, x) in shrunk.into_iter().enumerate().filter(|&(i, _)| i != best) {
                    vertices[i] = vertex(f, search, x)?;
                }
            }
        }
    }

    /// Tries to replace the worst vertex by a better one on its line through the others' centre.
    /// Gives the name of the move.
    fn improve<F: Objective>(
        &self,
        f: &mut F,
        search: &mut Search,
        vertices: &mut [Vertex],
        worst: usize,
    ) -> Result<&'static str, F::Error> {
        let others = vertices.iter().fold(-&vertices[worst].0, |sum, (x, _)| sum + x);
        let centre = others / (vertices.len() - 1) as f64;
        let worst = &mut vertices[worst];
        let reflected =
            vertex(f, search, &centre * (1.0 + self.reflection) - &worst.0 * self.reflection)?;
        let is_new_best = reflected.1 < search.value;
        let is_better = reflected.1 < worst.1;
        if is_better {
            *worst = reflected;
        }
        let weight = if is_new_best { self.expansion } else { 1.0 - self.contraction };
        let second = vertex(f, search, &worst.0 * weight + centre * (1.0 - weight))?;
        let is_better_still = second.1 < worst.1;
        if is_better_still {
            *worst = second;
        }
        Ok(match (is_new_best, is_better, is_better_still) {
            (true, _, true) => "EXTENSION",
            (true, _, false) => "REFLECTION",
            (_, true, _) => "LO-REDUCTION",
            (_, _, true) => "HI-REDUCTION",
            _ => SHRINK,
        })
    }
}
