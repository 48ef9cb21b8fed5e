//! How a page is divided: outer margins, panels, each panel's margins, and the plot inside them.
//!
//! Lengths are in points, from the page's bottom left corner.

pub const POINTS_PER_INCH: f64 = 72.0;

/// The width and the height that a character is reckoned at, as fractions of the font's size.
pub const CHARACTER: [f64; 2] = [0.9, 1.2];

/// Left and right, then bottom and top, so that `region[direction]` is a span.
pub type Region = [[f64; 2]; 2];

pub fn extent(region: Region) -> [f64; 2] {
    region.map(|[from, to]| to - from)
}

/// The part of `whole` that `fractions` describe.
pub fn part(whole: Region, fractions: Region) -> Region {
    [0, 1].map(|d| fractions[d].map(|fraction| whole[d][0] + fraction * extent(whole)[d]))
}

/// The inverse of [`part`].
pub fn fractions(whole: Region, part: Region) -> Region {
    [0, 1].map(|d| part[d].map(|edge| (edge - whole[d][0]) / extent(whole)[d]))
}

pub fn centred(within: Region, size: [f64; 2]) -> Region {
    [0, 1].map(|d| [-0.5, 0.5].map(|half| within[d][0].midpoint(within[d][1]) + half * size[d]))
}

/// Bottom, left, top and right.
#[derive(Debug, Clone, Copy)]
pub enum Margins {
    Lines([f64; 4]),
    Points([f64; 4]),
}

impl Margins {
    pub fn in_points(self, line: f64) -> [f64; 4] {
        match self {
            Self::Lines(lines) => lines.map(|count| count * line),
            Self::Points(points) => points,
        }
    }

    pub fn in_lines(self, line: f64) -> [f64; 4] {
        match self {
            Self::Lines(lines) => lines,
            Self::Points(points) => points.map(|length| length / line),
        }
    }

    fn inside(self, [x, y]: Region, line: f64) -> Region {
        let [bottom, left, top, right] = self.in_points(line);
        [[x[0] + left, x[1] - right], [y[0] + bottom, y[1] - top]]
    }
}

/// A grid, and the cells that each panel covers.
#[derive(Debug, Clone)]
pub struct Panels {
    /// Relative widths of the columns, and heights of the rows from the top.
    pub sizes: [Vec<f64>; 2],
    /// For each panel in the order of use, its first and last column and its first and last row.
    pub cells: Vec<[[usize; 2]; 2]>,
    /// Whether a unit of width is as long as a unit of height.
    pub respected: bool,
}

impl Panels {
    pub fn grid(rows: usize, columns: usize, by_row: bool) -> Self {
        let cell =
            |i: usize| if by_row { [i % columns, i / columns] } else { [i / rows, i % rows] };
        let cells = (0..rows * columns).map(|i| cell(i).map(|at| [at, at])).collect();
        Self { sizes: [vec![1.0; columns], vec![1.0; rows]], cells, respected: false }
    }

    /// Rows and columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.sizes[1].len(), self.sizes[0].len()]
    }

    fn region(&self, panel: usize, mut whole: Region) -> Region {
        let totals = [0, 1].map(|d| self.sizes[d].iter().sum::<f64>());
        if self.respected {
            let unit = (extent(whole)[0] / totals[0]).min(extent(whole)[1] / totals[1]);
            whole = centred(whole, totals.map(|total| total * unit));
        }
        let [across, down] = [0, 1].map(|d| {
            let [first, last] = self.cells[panel][d];
            [first, last + 1].map(|before| self.sizes[d][..before].iter().sum::<f64>() / totals[d])
        });
        part(whole, [across, [1.0 - down[1], 1.0 - down[0]]])
    }
}

#[derive(Debug, Clone)]
pub struct Geometry {
    pub size: [f64; 2],
    pub point_size: f64,
    /// What all text and symbols are scaled by, and margins with them.
    pub cex: f64,
    /// What margins alone are scaled by.
    pub mex: f64,
    pub outer_margins: Margins,
    pub margins: Margins,
    pub panels: Panels,
    pub panel: usize,
    /// A figure that the user placed, as fractions of the space inside the outer margins.
    pub placed_figure: Option<Region>,
    /// A plot that the user placed, as fractions of the figure.
    pub placed_plot: Option<Region>,
    pub square: bool,
}

/// The regions that a [`Geometry`] comes to, each inside the one before.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub page: Region,
    pub inner: Region,
    pub figure: Region,
    pub plot: Region,
    /// The height of one line of a margin.
    pub line: f64,
}

impl Geometry {
    pub fn new(size: [f64; 2], point_size: f64) -> Self {
        Self {
            size,
            point_size,
            cex: 1.0,
            mex: 1.0,
            outer_margins: Margins::Lines([0.0; 4]),
            margins: Margins::Lines([5.1, 4.1, 4.1, 2.1]),
            panels: Panels::grid(1, 1, true),
            panel: 0,
            placed_figure: None,
            placed_plot: None,
            square: false,
        }
    }

    /// Divides the page anew, with smaller text for more panels. The next plot starts a page.
    pub fn divide(&mut self, panels: Panels) {
        self.cex = match panels.shape() {
            [2, 2] => 0.83,
            [rows, columns] if rows.max(columns) > 2 => 0.66,
            _ => 1.0,
        };
        (self.mex, self.placed_figure) = (1.0, None);
        (self.panel, self.panels) = (panels.cells.len() - 1, panels);
    }

    pub fn frame(&self) -> Frame {
        let line = CHARACTER[1] * self.point_size * self.cex * self.mex;
        let page = self.size.map(|length| [0.0, length]);
        let inner = self.outer_margins.inside(page, line);
        let figure = match self.placed_figure {
            Some(fractions) => part(inner, fractions),
            None => self.panels.region(self.panel, inner),
        };
        let free = self.margins.inside(figure, line);
        let plot = match self.placed_plot {
            Some(fractions) => part(figure, fractions),
            None if self.square => centred(free, [extent(free)[0].min(extent(free)[1]); 2]),
            None => free,
        };
        Frame { page, inner, figure, plot, line }
    }
}
