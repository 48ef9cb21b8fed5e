//! Gauss-Kronrod rules: an integral over one piece, and its error from the Gauss rule inside it.

use super::Integrand;

/// The nodes from the centre outwards, each with its Kronrod weight and its Gauss weight.
pub struct Rule(&'static [[f64; 3]]);

pub const FIFTEEN_POINTS: Rule = Rule(&[
    [0.0, 0.20948214108472782, 0.4179591836734694],
    [0.20778495500789848, 0.20443294007529889, 0.0],
    [0.4058451513773972, 0.19035057806478542, 0.3818300505051189],
    [0.5860872354676911, 0.1690047266392679, 0.0],
    [0.7415311855993945, 0.14065325971552592, 0.27970539148927664],
    [0.8648644233597691, 0.10479001032225019, 0.0],
    [0.9491079123427585, 0.06309209262997856, 0.1294849661688697],
    [0.9914553711208126, 0.022935322010529224, 0.0],
]);

pub const TWENTY_ONE_POINTS: Rule = Rule(&[
    [0.0, 0.1494455540029169, 0.0],
    [0.14887433898163122, 0.14773910490133849, 0.29552422471475287],
    [0.2943928627014602, 0.14277593857706009, 0.0],
    [0.4333953941292472, 0.13470921731147334, 0.26926671930999635],
    [0.5627571346686047, 0.12349197626206584, 0.0],
    [0.6794095682990244, 0.10938715880229764, 0.21908636251598204],
    [0.7808177265864169, 0.0931254545836976, 0.0],
    [0.8650633666889845, 0.07503967481091996, 0.1494513491505806],
    [0.9301574913557082, 0.054755896574351995, 0.0],
    [0.9739065285171717, 0.032558162307964725, 0.06667134430868814],
    [0.9956571630258081, 0.011694638867371874, 0.0],
]);

#[derive(Clone, Copy)]
pub struct Piece {
    pub from: f64,
    pub to: f64,
    pub value: f64,
    pub error: f64,
    /// The integral of |f|.
    pub magnitude: f64,
    /// False if the two rules differ so much that the error is simply all of f's variation.
    pub is_resolved: bool,
}

impl Piece {
    pub fn width(&self) -> f64 {
        (self.to - self.from).abs()
    }
}

impl Rule {
    pub fn apply<E>(&self, f: Integrand<E>, from: f64, to: f64) -> Result<Piece, E> {
        let (centre, radius) = (0.5 * (from + to), 0.5 * (to - from));
        let pairs = self.0[1..].iter().rev();
        let sides =
            pairs.clone().flat_map(|[node, ..]| [centre - radius * node, centre + radius * node]);
        let values = f(&std::iter::once(centre).chain(sides).collect::<Vec<_>>())?;
        // Opposite nodes are added first, so that an odd function gives exactly zero.
        let sum = |weight: usize, term: &dyn Fn(f64) -> f64| {
            let weighted = values[1..].chunks(2).zip(pairs.clone());
            weighted.fold(self.0[0][weight] * term(values[0]), |sum, (pair, node)| {
                sum + node[weight] * (term(pair[0]) + term(pair[1]))
            })
        };
        let (kronrod, gauss) = (sum(1, &|y| y), sum(2, &|y| y));
        let magnitude = sum(1, &f64::abs) * radius.abs();
        let variation = sum(1, &|y| (y - 0.5 * kronrod).abs()) * radius.abs();
        let mut error = ((kronrod - gauss) * radius).abs();
        if variation != 0.0 {
            error = variation * (200.0 * error / variation).powf(1.5).min(1.0);
        }
        error = error.max(50.0 * f64::EPSILON * magnitude);
        Ok(Piece {
            from,
            to,
            value: kronrod * radius,
            error,
            magnitude,
            is_resolved: error != variation,
        })
    }
}
