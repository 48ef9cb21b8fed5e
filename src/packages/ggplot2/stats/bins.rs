//! Counting: at each value, in intervals, in rectangles and in hexagons.

use super::{Job, divided, message, normalised, weights};
use crate::eval::Call;
use crate::packages::ggplot2::table::{Table, resolution};
use crate::packages::scales::ranges::is_point;
use crate::packages::scales::settings::Settings;
use crate::value::group::Groups;
use crate::value::{Result, Value};
use crate::{args, bail, error};
use std::collections::BTreeMap;

pub fn prepare(
    call: &mut Call,
    params: &mut Settings,
    table: &Table,
    is_discrete: bool,
) -> Result<()> {
    if is_discrete {
        return Err(error!("`stat_bin()` requires a continuous x aesthetic.")
            .hint("x has levels: geom_bar() counts those"));
    }
    if table.has("y") {
        return Err(error!("`stat_bin()` must only have an x or y aesthetic.")
            .hint("a histogram works out its own heights"));
    }
    if ["breaks", "binwidth", "bins"].iter().all(|name| params.get(name).is_none()) {
        message(call, "`stat_bin()` using `bins = 30`. Pick better value `binwidth`.")?;
    }
    Ok(())
}

pub fn prepare_counts(
    _: &mut Call,
    params: &mut Settings,
    table: &Table,
    is_discrete: bool,
) -> Result<()> {
    if table.has("y") {
        return Err(error!("`stat_count()` must only have an x or y aesthetic.")
            .hint("geom_bar() counts rows; for heights that are in the data, use geom_col()"));
    }
    params.fill("width", 0.9 * if is_discrete { 1.0 } else { resolution(&table.numbers("x")) });
    Ok(())
}

fn totals(table: &Table, sets: &[Vec<usize>]) -> Vec<f64> {
    let weights = weights(table);
    sets.iter().map(|rows| rows.iter().map(|&i| weights[i]).sum()).collect()
}

pub fn counts(job: &mut Job, group: &Table) -> Result<Table> {
    let (sets, x) = (group.rows_by("x"), group.numbers("x"));
    let counts = totals(group, &sets);
    Ok(Table::of([
        ("count", counts.clone().into()),
        ("prop", divided(&counts, counts.iter().map(|it| it.abs()).sum())),
        ("x", sets.iter().map(|rows| x[rows[0]]).collect()),
        ("width", job.params.value("width")),
    ]))
}

/// The count of each distinct row, and its share of the group.
pub fn pairs(job: &mut Job, panel: &Table) -> Result<Table> {
    job.by_group(panel, |_, group| {
        let columns: Vec<Value> = group
            .names()
            .iter()
            .filter(|name| **name != "weight")
            .map(|name| group.column(name))
            .collect();
        let distinct = Groups::of_rows(&columns, group.rows())?;
        let sets = crate::value::group::members(
            distinct.ids.iter().map(|&id| Some(id as usize)),
            distinct.firsts.len(),
        );
        let counts = totals(group, &sets);
        let counted = group
            .select(&distinct.firsts)
            .with("prop", divided(&counts, counts.iter().sum()))
            .with("n", counts);
        Ok(counted.select(&counted.order(&["x", "y"])))
    })
}

/// The edges of intervals, and the rule for a value that lies on one.
pub struct Bins {
    pub edges: Vec<f64>,
    is_closed_left: bool,
}

impl Bins {
    /// Along x (direction 0) or y (1). With no `boundary` or `center`, `usual_boundary` serves.
    pub fn new(
        job: &mut Job,
        table: &Table,
        direction: usize,
        usual_boundary: Option<f64>,
    ) -> Result<Self> {
        let (params, range @ [low, high]) = (job.params, job.extent(direction)?);
        let is_closed_left = params.text("closed") == Some("left");
        if job.is_discrete(direction) {
            return Ok(Self {
                edges: (0..=high as usize).map(|i| i as f64 + 0.5).collect(),
                is_closed_left,
            });
        }
        let mut setting = |name: &str| match params.get(name) {
            Some(function) if function.is_function() => {
                job.call.apply(function, args![table.column(["x", "y"][direction])]).map(Some)
            }
            Some(list @ Value::List(_)) => Ok(list.element(direction)),
            other => Ok(other.cloned()),
        };
        if let Some(breaks) = setting("breaks")? {
            let transform =
                job.scales[direction].map(|scale| scale.transform.clone()).unwrap_or_default();
            let mut edges: Vec<f64> = breaks
                .coerce::<f64>()?
                .iter()
                .map(|&x| transform.apply(x))
                .filter(|x| !x.is_nan())
                .collect();
            edges.sort_by(f64::total_cmp);
            if edges.len() < 2 {
                bail!("`breaks` must have at least two values.");
            }
            return Ok(Self { edges, is_closed_left });
        }
        let mut number = |name: &str| -> Result<Option<f64>> {
            let numbers = setting(name)?.map(Value::into_vector::<f64>).transpose()?;
            Ok(numbers.filter(|it| !it.is_empty()).map(|it| it.cycled(direction)))
        };
        let (center, mut boundary) = (number("center")?, number("boundary")?);
        if center.is_none() {
            boundary = boundary.or(usual_boundary);
        }
        let width = match (number("binwidth")?, number("bins")?.unwrap_or(30.0).floor()) {
            (Some(width), _) => width,
            _ if is_point(range) => 0.1,
            (_, 1.0) => {
                boundary = Some(low);
                high - low
            }
            (_, count) => {
                let width = (high - low) / (count - 1.0);
                boundary = boundary.or(center.is_none().then_some(low - width / 2.0));
                let starts_on_edge = boundary
                    .is_some_and(|at| range.iter().any(|end| (end - at).rem_euclid(width) == 0.0));
                if starts_on_edge { (high - low) / count } else { width }
            }
        };
        let boundary = boundary.unwrap_or(center.unwrap_or(width) - width / 2.0);
        let first = boundary + ((low - boundary) / width).floor() * width;
        let count = ((high - first) / width + 1.0 - 1e-8).floor().max(1.0);
        if !(width > 0.0 && count <= 1e6 && first.is_finite()) {
            bail!("The bins must have a positive width, and number at most 1,000,000.");
        }
        Ok(Self {
            edges: (0..=count as usize).map(|i| first + i as f64 * width).collect(),
            is_closed_left,
        })
    }

    /// The interval of a number. One that misses an edge by mere rounding counts as on it.
    pub fn of(&self, x: f64) -> Option<usize> {
        let last = self.edges.len() - 1;
        let slack = 1e-8 * (self.edges[1] - self.edges[0]).min(f64::MAX);
        let nudged = if self.is_closed_left { x + slack } else { x - slack };
        let is_inside = x >= self.edges[0] - slack && x <= self.edges[last] + slack;
        is_inside.then(|| self.edges.partition_point(|&edge| edge < nudged).clamp(1, last) - 1)
    }

    pub fn middle(&self, bin: usize) -> f64 {
        self.edges[bin].midpoint(self.edges[bin + 1])
    }

    pub fn width(&self, bin: usize) -> f64 {
        self.edges[bin + 1] - self.edges[bin]
    }
}

pub fn histogram(job: &mut Job, group: &Table) -> Result<Table> {
    let mut bins = Bins::new(job, group, 0, None)?;
    let mut counts = vec![0.0; bins.edges.len() - 1];
    for (&x, weight) in group.numbers("x").iter().zip(&weights(group)) {
        if let Some(bin) = bins.of(x) {
            counts[bin] += weight;
        }
    }
    if job.params.is_true("pad") {
        let last = counts.len() - 1;
        bins.edges = [
            &[bins.edges[0] - bins.width(0)],
            &bins.edges[..],
            &[bins.edges[last + 1] + bins.width(last)],
        ]
        .concat();
        counts = [&[0.0], &counts[..], &[0.0]].concat();
    }
    let (each, total) = (0..counts.len(), counts.iter().map(|it| it.abs()).sum::<f64>());
    let densities: Vec<f64> = each.clone().map(|i| counts[i] / bins.width(i) / total).collect();
    Ok(Table::of([
        ("count", counts.clone().into()),
        ("x", each.clone().map(|i| bins.middle(i)).collect()),
        ("xmin", bins.edges[each.clone()].to_vec().into()),
        ("xmax", bins.edges[1..].to_vec().into()),
        ("width", each.map(|i| bins.width(i)).collect()),
        ("density", densities.clone().into()),
        ("ncount", normalised(&counts)),
        ("ndensity", normalised(&densities)),
    ]))
}

/// Cells by their centres, with their counts.
fn counted_cells(cells: impl Iterator<Item = ([f64; 2], f64)>) -> Table {
    let (centres, counts): (Vec<[f64; 2]>, Vec<f64>) = cells.unzip();
    Table::of([
        ("x", centres.iter().map(|it| it[0]).collect()),
        ("y", centres.iter().map(|it| it[1]).collect()),
        ("count", counts.clone().into()),
        ("ncount", normalised(&counts)),
        ("density", divided(&counts, counts.iter().sum())),
        ("ndensity", normalised(&counts)),
    ])
}

pub fn rectangles(job: &mut Job, group: &Table) -> Result<Table> {
    let (across, up) = (Bins::new(job, group, 0, Some(0.0))?, Bins::new(job, group, 1, Some(0.0))?);
    let mut cells = BTreeMap::new();
    for (&[x, y], weight) in group.pairs("x", "y").iter().zip(&weights(group)) {
        if let Some(cell) = up.of(y).zip(across.of(x)) {
            *cells.entry(cell).or_insert(0.0) += weight;
        }
    }
    Ok(counted_cells(
        cells
            .iter()
            .map(|(&(row, column), &count)| ([across.middle(column), up.middle(row)], count)),
    )
    .with("width", cells.keys().map(|cell| across.width(cell.1)).collect::<Value>())
    .with("height", cells.keys().map(|cell| up.width(cell.0)).collect::<Value>()))
}

/// Each point goes to the nearer centre of two interleaved lattices.
pub fn hexagons(job: &mut Job, group: &Table) -> Result<Table> {
    let ranges = [job.extent(0)?, job.extent(1)?];
    let setting = |name, d: usize| {
        job.params.numbers(name).filter(|it| !it.is_empty()).map(|it| it.cycled(d))
    };
    let widths = [0, 1].map(|d| {
        setting("binwidth", d)
            .unwrap_or((ranges[d][1] - ranges[d][0]) / setting("bins", d).unwrap_or(30.0))
    });
    let rise = widths[1] * 3f64.sqrt() / 2.0;
    let mut cells = BTreeMap::new();
    for (&[x, y], weight) in group.pairs("x", "y").iter().zip(&weights(group)) {
        let centre_in = |row: f64| {
            let shift = row.rem_euclid(2.0) / 2.0;
            let column = (x / widths[0] - shift).round() + shift;
            (
                (x / widths[0] - column).hypot((y - row * rise) / widths[1]),
                (row as i64, (2.0 * column) as i64),
            )
        };
        let (below, above) = (centre_in((y / rise).floor()), centre_in((y / rise).floor() + 1.0));
        *cells.entry(if below.0 <= above.0 { below.1 } else { above.1 }).or_insert(0.0) += weight;
    }
    let centres = cells
        .into_iter()
        .map(|((row, half), count)| ([half as f64 * widths[0] / 2.0, row as f64 * rise], count));
    Ok(counted_cells(centres).with("width", widths[0]).with("height", widths[1]))
}

/// Wilkinson (1999), "Dot plots": a stack takes all values within a bin's width of its first.
fn stack_centres(values: &[f64], width: f64) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut centres, mut rest) = (values.to_vec(), &order[..]);
    while let Some(&first) = rest.first() {
        let (stack, after) =
            rest.split_at(rest.partition_point(|&i| values[i] < values[first] + width).max(1));
        stack
            .iter()
            .for_each(|&i| centres[i] = values[first].midpoint(values[stack[stack.len() - 1]]));
        rest = after;
    }
    centres
}

/// A row for each dot, moved to the centre of its stack.
pub fn dots(job: &mut Job, panel: &Table) -> Result<Table> {
    let direction = usize::from(job.params.text("binaxis") == Some("y"));
    let (name, [low, high]) = (["x", "y"][direction], job.extent(direction)?);
    let mut width = job.params.read("binwidth")?.unwrap_or((high - low) / 30.0);
    if !job.params.has("binwidth") && panel.first("PANEL") == 1.0 {
        message(
            job.call,
            "Bin width defaults to 1/30 of the range of the data. Pick better value with \
             `binwidth`.",
        )?;
    }
    let mut parts = if job.params.text("binpositions") == Some("all") {
        vec![panel.clone()]
    } else {
        panel.split("group")
    };
    for part in &mut parts {
        let values = part.numbers(name);
        if job.params.text("method") == Some("histodot") {
            let bins = Bins::new(job, part, direction, None)?;
            width = bins.width(0);
            part.compute(name, &|i| bins.of(values[i]).map_or(f64::NAN, |bin| bins.middle(bin)));
        } else {
            part.set(name, stack_centres(&values, width));
        }
        if let Some([left, right]) =
            part.range("x").filter(|_| direction == 1 && !job.params.has("binpositions"))
        {
            part.set("x", left.midpoint(right));
        }
    }
    let dots = Table::bind(parts)?.with("binwidth", width).with("count", 1.0);
    Ok(dots.select(&dots.order(&["group", name])))
}
