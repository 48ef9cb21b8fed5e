"""Writes reference.tsv, for tests/distributions.rs, with mpmath at 60 digits.

Usage: python3 record.py > reference.tsv
Columns: family, parameters, x, and the logarithms of the density, lower tail and upper tail.
"""

from mpmath import (
    atan2,
    binomial,
    exp,
    expm1,
    fsum,
    inf,
    log,
    log1p,
    loggamma,
    mp,
    mpf,
    ncdf,
    npdf,
    pi,
    quad,
)

mp.dps = 60


def series(ratio):
    """1 + r(0) + r(0) r(1) + ..., for positive ratios."""
    total, term, n = mpf(1), mpf(1), 0
    while term > total * mpf(10) ** -mp.dps:
        term *= ratio(n)
        total += term
        n += 1
    return total


def gamma(a, x):
    kernel = exp(a * log(x) - x - loggamma(a))
    if x < a + 30:
        lower = kernel / a * series(lambda n: x / (a + n + 1))
        return kernel / x, lower, 1 - lower
    fraction = mpf(0)
    for n in range(3000, 0, -1):
        fraction = n * (a - n) / (x - a + 2 * n + 1 + fraction)
    upper = kernel / (x - a + 1 + fraction)
    return kernel / x, 1 - upper, upper


def beta(a, b, x, y):
    if x * (b + 1) > y * (a + 1):
        density, upper, lower = beta(b, a, y, x)
        return density, lower, upper
    kernel = exp(a * log(x) + b * log(y) + loggamma(a + b) - loggamma(a) - loggamma(b))
    fraction = mpf(1)
    for m in range(3000, -1, -1):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    lower = kernel / a / fraction
    return kernel / (x * y), lower, 1 - lower


def fisher(df1, df2, x, j=0):
    odds = x * df1 / df2
    density, lower, upper = beta(df1 / 2 + j, df2 / 2, odds / (1 + odds), 1 / (1 + odds))
    return density * df1 / df2 / (1 + odds) ** 2, lower, upper


def student(df, t):
    density, inner, outer = fisher(mpf(1), df, t * t)
    tails = (outer / 2, inner + outer / 2)
    return (density * abs(t), *(tails if t < 0 else tails[::-1]))


def poisson_mass(mean, x):
    return exp(x * log(mean) - mean - loggamma(x + 1))


def noncentral(ncp, component):
    terms = [[poisson_mass(ncp / 2, j) * part for part in component(j)] for j in range(260)]
    return [fsum(column) for column in zip(*terms)]


def noncentral_t(df, ncp, t):
    def average(f):
        chi = lambda s: (
            2 * exp(df / 2 * log(df * s * s / 2) - df * s * s / 2 - loggamma(df / 2)) / s
        )
        cuts = [2 ** (k / mpf(4)) for k in range(-40, 24)]
        # The tolerance of quad is absolute, so the integrand is scaled to about 1.
        height = max(f(s) * chi(s) for s in cuts)
        return height * quad(lambda s: f(s) * chi(s) / height, [0] + cuts + [inf])

    return (
        average(lambda s: s * npdf(t * s - ncp)),
        average(lambda s: ncdf(t * s - ncp)),
        average(lambda s: ncdf(ncp - t * s)),
    )


def hypergeometric(m, n, k, x):
    mass = lambda i: binomial(m, i) * binomial(n, k - i) / binomial(m + n, k)
    return (
        mass(x),
        fsum(map(mass, range(int(x) + 1))),
        fsum(map(mass, range(int(x) + 1, int(k) + 1))),
    )


def scaled(factor, values):
    return values[0] * factor, values[1], values[2]


def around(mean, sd):
    return [mean + z * sd for z in (-60, -33, -8, -1, 0.01, 2, 9, 33, 60)]


def counts(mean, variance, greatest=inf):
    points = [0, 1, 5, 300, greatest - 1] + around(mean, variance**0.5)
    return sorted({round(x) for x in points if 0 <= x < greatest - 0.5})


WIDE = [1e-250, 1e-30, 1e-4, 0.3, 1.7, 25, 650, 1e4, 1e9]
BOTH = [-1e200, -1e8, -300, -38.2, -20, -5.5, -1, 1e-5, 0.4, 2.5, 9, 1e3]
UNIT = [1e-250, 1e-30, 1e-4, 0.03, 0.5, 0.9, 1 - 1e-4, 1 - 1e-13]

# Each family: its formulas, its parameters, and the points for those parameters.
FAMILIES = {
    "norm": (lambda z: (npdf(z), ncdf(z), ncdf(-z)), [()], lambda: BOTH[1:]),
    "lnorm": (
        lambda s, x: (npdf(log(x), 0, s) / x, ncdf(log(x) / s), ncdf(-log(x) / s)),
        [(0.5,), (20,)],
        lambda s: WIDE,
    ),
    "unif": (lambda w, x: (1 / w, x / w, 1 - x / w), [(3,)], lambda w: UNIT + [3 - 1e-12]),
    "exp": (
        lambda m, x: (exp(-x / m) / m, -expm1(-x / m), exp(-x / m)),
        [(1,), (7,)],
        lambda m: WIDE,
    ),
    "weibull": (
        lambda k, x: (k * x ** (k - 1) * exp(-(x**k)), -expm1(-(x**k)), exp(-(x**k))),
        [(0.3,), (2.5,)],
        lambda k: WIDE,
    ),
    "logis": (
        lambda z: (exp(z) / (1 + exp(z)) ** 2, 1 / (1 + exp(-z)), 1 / (1 + exp(z))),
        [()],
        lambda: BOTH[1:],
    ),
    "cauchy": (
        lambda z: (1 / (pi * (1 + z * z)), atan2(1, -z) / pi, atan2(1, z) / pi),
        [()],
        lambda: BOTH,
    ),
    "gamma": (
        gamma,
        [(a,) for a in (1e-8, 0.05, 0.5, 1, 2.5, 14, 22, 150, 3000, 1e5, 1e7)],
        lambda a: WIDE + [x for x in around(a, a**0.5) if x > 0 and a > 1],
    ),
    "beta": (
        lambda a, b, x: beta(a, b, x, 1 - x),
        [
            (1e-6, 3),
            (0.5, 0.5),
            (2, 5),
            (0.3, 400),
            (40, 3),
            (30, 45),
            (2000, 25),
            (5e3, 8e3),
            (1e6, 2e6),
        ],
        lambda a, b: (
            UNIT + [x for x in around(a / (a + b), (a * b / (a + b) ** 3) ** 0.5) if 0 < x < 1]
        ),
    ),
    "t": (student, [(df,) for df in (0.1, 1, 2, 4.5, 30, 200, 1e4, 1e6, 1e10)], lambda df: BOTH),
    "f": (
        fisher,
        [(1, 1), (2, 147), (3, 12), (0.5, 80), (60, 4), (20, 1e6), (500, 900)],
        lambda *df: WIDE,
    ),
    "pois": (
        lambda m, x: (poisson_mass(m, x), *gamma(x + 1, m)[:0:-1]),
        [(1e-6,), (2.5,), (900,), (1e6,)],
        lambda m: counts(m, m),
    ),
    "binom": (
        lambda n, p, x: (
            binomial(n, x) * p**x * (1 - p) ** (n - x),
            *beta(x + 1, n - x, p, 1 - p)[:0:-1],
        ),
        [(10, 0.35), (50, 1e-4), (2000, 0.5), (1e6, 0.999), (1e9, 1e-8)],
        lambda n, p: counts(n * p, n * p * (1 - p), n),
    ),
    "geom": (
        lambda p, x: (p * (1 - p) ** x, 1 - (1 - p) ** (x + 1), (1 - p) ** (x + 1)),
        [(0.2,), (1e-7,)],
        lambda p: counts(1 / p, 1 / p**2),
    ),
    "nbinom": (
        lambda r, p, x: (
            binomial(x + r - 1, x) * p**r * (1 - p) ** x,
            *beta(r, x + 1, p, 1 - p)[1:],
        ),
        [(0.1, 0.01), (3, 0.4), (5000, 0.9)],
        lambda r, p: counts(r * (1 - p) / p, r * (1 - p) / p**2),
    ),
    "hyper": (
        hypergeometric,
        [(10, 17, 8), (3000, 5000, 2000)],
        lambda m, n, k: counts(k * m / (m + n), k / 6, k),
    ),
    "nchisq": (
        lambda df, ncp, x: scaled(0.5, noncentral(ncp, lambda j: gamma(df / 2 + j, x / 2))),
        [(1, 0.1), (4, 5), (10, 150)],
        lambda df, ncp: [1e-20, 0.5, 12, 170, 500],
    ),
    "nf": (
        lambda df1, df2, ncp, x: noncentral(ncp, lambda j: fisher(df1, df2, x, j)),
        [(3, 20, 6), (2, 100, 90)],
        lambda *_: [1e-9, 2.5, 300],
    ),
    "nbeta": (
        lambda a, b, ncp, x: noncentral(ncp, lambda j: beta(a + j, b, x, 1 - x)),
        [(2, 5, 3)],
        lambda *_: [1e-9, 0.4, 0.9999],
    ),
    "nt": (noncentral_t, [(1, 0.5), (12, 1.5), (5, -4), (300, 8)], lambda *_: [-20, -1, 2.5, 12]),
}

for name, (formulas, parameter_sets, points) in FAMILIES.items():
    for parameters in parameter_sets:
        for x in points(*parameters):
            density, lower, upper = formulas(*map(mpf, parameters), mpf(x))
            tails = (log(lower), log1p(-lower)) if lower < upper else (log1p(-upper), log(upper))
            logs = [repr(float(value)) for value in (log(density), *tails)]
            print(name, ",".join(map(repr, parameters)), repr(x), *logs, sep="\t")
