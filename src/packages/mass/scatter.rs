//! Means and covariances that resist up to half of the rows being wild.

use super::resistant::try_subsets;
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::{Components, as_list};
use crate::stats::distributions::{Distribution, Gamma, Tail};
use crate::stats::ellipsoids::Ellipsoids;
use crate::stats::quantile::quantiles;
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::subset::rows_of;
use crate::value::{Matrix, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "cov.rob(x, cor = FALSE, quantile.used, method = c(\"mve\", \"mcd\", \"classical\"), \
         nsamp = \"best\")",
        |call| {
            let method = call.choice("method")?;
            estimate(call, method)
        },
    )
    .inert(&["quantile.used", "nsamp"])
    .help("The means and covariances of the rows that are not outliers (from MASS).")
    .example("cov.rob(stackloss[c(1, 4)])$center"),
    Builtin::new("cov.mve(x, cor = FALSE, quantile.used, nsamp = \"best\")", |call| {
        estimate(call, "mve")
    })
    .help("cov.rob by the ellipsoid of least volume (from MASS).")
    .example("cov.mve(stackloss[c(1, 4)])$center"),
    Builtin::new("cov.mcd(x, cor = FALSE, quantile.used, nsamp = \"best\")", |call| {
        estimate(call, "mcd")
    })
    .help("cov.rob by the covariance of least determinant (from MASS).")
    .example("cov.mcd(stackloss[c(1, 4)])$center"),
];

/// The rows that are not outliers, and the components that say how they were found.
fn good_rows(call: &mut Call, x: &Matrix, by_determinant: bool) -> Result<(Positions, Components)> {
    let (n, p) = (x.rows, x.columns);
    let covered = call.given("quantile.used")?.unwrap_or((n + p).div_ceil(2));
    if !(p + 1..n).contains(&covered) {
        bail!("'quantile.used' must be at least {}, and at most {}", p + 1, n - 1);
    }
    let ellipsoids = Ellipsoids { x: x.view().transpose(), covered, by_determinant };
    let samples = call.value("nsamp")?;
    let (best, singular) =
        try_subsets(call, n, p + 1, &samples, &|seeds| ellipsoids.search(seeds))?;
    let Some(((distances, _), best)) =
        best.and_then(|it| Some((ellipsoids.distances(&it.cases)?, it)))
    else {
        bail!("'x' is probably collinear")
    };
    let share = covered as f64 / n as f64;
    let expected = |share: f64| Gamma::chi_squared(p as f64).quantile(share, Tail::LOWER);
    let limit = expected(0.975) * quantiles(&mut distances.clone(), &[share])[0] / expected(share);
    let search = vec![
        ("msg", singular.into()),
        ("crit", best.ln_size.into()),
        ("best", counted_from_one(best.cases)),
    ];
    Ok((Positions::of_true(distances.iter().map(|&distance| distance < limit)), search))
}

fn estimate(call: &mut Call, method: &str) -> Result<Value> {
    let x: Matrix = call.arg("x")?;
    if !x.elements().iter().all(|x| x.is_finite()) {
        bail!("missing or infinite values are not allowed");
    } else if x.rows <= x.columns || x.columns == 0 {
        bail!("at least {} cases are needed", x.columns + 1);
    }
    let (rows, search) = match method {
        "classical" => (Positions::all(x.rows), Vec::new()),
        _ => good_rows(call, &x, method == "mcd")?,
    };
    let moments =
        call.invoke("cov.wt", args![rows_of(&x.clone().into(), &rows)?, "cor" => true])?;
    let mut components =
        vec![("center", component(&moments, "center")?), ("cov", component(&moments, "cov")?)];
    components.extend(search);
    if call.arg("cor")? {
        components.push(("cor", component(&moments, "cor")?));
    }
    components.push(("n.obs", x.rows.into()));
    Ok(as_list(components))
}
