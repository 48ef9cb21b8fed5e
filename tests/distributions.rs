//! Every distribution against values worked out to 60 digits by `distributions/record.py`.

use betahat::stats::distributions::*;

const TAILS: [Tail; 4] = [Tail::LOWER, Tail::UPPER, Tail::LOG_LOWER, Tail::LOG_UPPER];

fn distribution(family: &str, parameters: &[f64]) -> Box<dyn Distribution> {
    match (family, parameters) {
        ("norm", []) => Box::new(Normal::STANDARD),
        ("lnorm", &[sd]) => Box::new(LogNormal(Normal { mean: 0.0, sd })),
        ("unif", &[max]) => Box::new(Uniform { min: 0.0, max }),
        ("exp", &[mean]) => Box::new(Exponential { mean }),
        ("weibull", &[shape]) => Box::new(Weibull { shape, scale: 1.0 }),
        ("logis", []) => Box::new(Logistic { location: 0.0, scale: 1.0 }),
        ("cauchy", []) => Box::new(Cauchy { location: 0.0, scale: 1.0 }),
        ("gamma", &[shape]) => Box::new(Gamma { shape, scale: 1.0 }),
        ("beta", &[a, b]) => Box::new(Beta { a, b }),
        ("t", &[df]) => Box::new(StudentT { df }),
        ("f", &[df1, df2]) => Box::new(FisherF { df1, df2 }),
        ("pois", &[mean]) => Box::new(Poisson { mean }),
        ("binom", &[size, p]) => Box::new(Binomial { size, p }),
        ("geom", &[p]) => Box::new(Geometric { p }),
        ("nbinom", &[size, p]) => Box::new(NegativeBinomial::new(size, p)),
        ("hyper", &[m, n, k]) => Box::new(Hypergeometric::new(m, n, k)),
        ("nchisq", &[df, ncp]) => Box::new(Noncentral { central: Gamma::chi_squared(df), ncp }),
        ("nf", &[df1, df2, ncp]) => Box::new(Noncentral { central: FisherF { df1, df2 }, ncp }),
        ("nbeta", &[a, b, ncp]) => Box::new(Noncentral { central: Beta { a, b }, ncp }),
        ("nt", &[df, ncp]) => Box::new(Noncentral { central: StudentT { df }, ncp }),
        _ => panic!("no family {family} with parameters {parameters:?}"),
    }
}

struct Record {
    label: String,
    distribution: Box<dyn Distribution>,
    x: f64,
    ln_density: f64,
    /// In the order of [`TAILS`].
    tails: [f64; 4],
}

fn records() -> impl Iterator<Item = Record> {
    include_str!("distributions/reference.tsv").lines().map(|line| {
        let fields: Vec<&str> = line.split('\t').collect();
        let parameters: Vec<f64> =
            fields[1].split_terminator(',').map(|x| x.parse().unwrap()).collect();
        let [x, ln_density, lower, upper] = [2, 3, 4, 5].map(|i| fields[i].parse::<f64>().unwrap());
        Record {
            label: fields[..3].join(" "),
            distribution: distribution(fields[0], &parameters),
            x,
            ln_density,
            tails: [lower.exp(), upper.exp(), lower, upper],
        }
    })
}

/// Collects the results that are further from the truth than allowed, and fails if there are any.
#[derive(Default)]
struct Misses(Vec<String>);

impl Misses {
    fn check(&mut self, what: String, got: f64, truth: f64, allowed: f64) {
        let is_close = got == truth || (got - truth).abs() <= allowed + 1e-305;
        if !is_close {
            self.0.push(format!(
                "{what}: {got:e} for {truth:e}, {:.1} times too far",
                (got - truth).abs() / allowed
            ));
        }
    }

    fn assert_none(self) {
        assert!(self.0.is_empty(), "{}", self.0.join("\n"));
    }
}

#[test]
fn densities_have_twelve_digits() {
    let mut misses = Misses::default();
    for Record { label, distribution, x, ln_density, .. } in records() {
        let (density, allowed) = (ln_density.exp(), 1e-13 * ln_density.abs().max(10.0));
        misses.check(format!("{label} log"), distribution.ln_density(x), ln_density, allowed);
        misses.check(label, distribution.density(x), density, 1e-12 * density);
    }
    misses.assert_none();
}

#[test]
fn tails_have_twelve_digits() {
    let mut misses = Misses::default();
    for Record { label, distribution, x, tails, .. } in records() {
        for (tail, truth) in TAILS.into_iter().zip(tails) {
            let got = distribution.probability(x, tail);
            misses.check(format!("{label} {tail:?}"), got, truth, 1e-12 * truth.abs());
        }
    }
    misses.assert_none();
}

#[test]
fn quantiles_invert_tails() {
    let mut misses = Misses::default();
    for Record { label, distribution, x, ln_density, tails } in records() {
        for tail in TAILS {
            let p = distribution.probability(x, tail);
            // How far x must move to change p by its own size.
            let ln_run = p.abs().ln() - ln_density
                + if tail.log { tails[if tail.lower { 2 } else { 3 }] } else { 0.0 };
            let blur = 1e-12 * ln_run.exp();
            let is_lost = p.abs() < 1e-300 || p == 1.0 || distribution.is_discrete() && blur > 0.1;
            if !is_lost {
                let allowed = if distribution.is_discrete() { 0.0 } else { 1e-13 * x.abs() + blur };
                misses.check(
                    format!("{label} {tail:?}"),
                    distribution.quantile(p, tail),
                    x,
                    allowed,
                );
            }
        }
    }
    misses.assert_none();
}

/// The range of two means is √2 times the size of a t variable.
#[test]
fn the_range_of_two_means_is_a_t_test() {
    let mut misses = Misses::default();
    for (df, q) in [2.0, 12.0, 500.0, f64::INFINITY]
        .into_iter()
        .flat_map(|df| [0.01, 3.5, 30.0].map(|q| (df, q)))
    {
        let range = StudentizedRange { means: 2.0, df, ranges: 1.0 };
        let truth = StudentT { df }.two_sided(q / 2f64.sqrt());
        misses.check(
            format!("p {df} {q}"),
            range.probability(q, Tail::UPPER),
            truth,
            1e-11 * truth,
        );
        misses.check(format!("q {df} {q}"), range.quantile(truth, Tail::UPPER), q, 1e-6 * q);
    }
    misses.assert_none();
}

#[test]
fn rank_statistics_agree_with_enumeration() {
    // Each subset of the ranks 1 to 9, as its size and its sum.
    let subsets = (0u32..512)
        .map(|set| (set.count_ones(), (0..9).map(|i| (set >> i & 1) * (i + 1)).sum::<u32>()));
    let (signed, two_sample) = (SignedRank::new(9.0), RankSum::new(4.0, 5.0));
    for x in 0..=45 {
        let at_most = subsets.clone().filter(|&(_, sum)| sum <= x).count() as f64 / 512.0;
        assert_eq!(signed.probability(x.into(), Tail::LOWER), at_most);
        assert_eq!(signed.quantile(at_most, Tail::LOWER), f64::from(x));
        let ways = subsets.clone().filter(|&subset| subset == (4, x + 10)).count();
        assert_eq!(two_sample.density(x.into()), ways as f64 / 126.0);
    }
}
