"""Makes Math.woff2 in this folder: python subset.py PATH/TO/latinmodern-math.otf

The font is Latin Modern Math, by B. Jackowski, P. Strzelczyk and P. Pianowski. Its licence asks that
a modified version be renamed.
"""

import sys
from pathlib import Path

from fontTools import subset, ttLib

# Latin, accents, Greek, punctuation, letters, arrows, operators, brackets and shapes. Then the
# alphabets: bold, italic, bold italic, script, Fraktur, double-struck, sans serif, Greek, digits.
KEPT = (
    "20-7E,A0-B7,D7,F7,131,237,2C6-2DD,300-338,391-3F5,2010-2057,20D0-20EF,2100-2138,2190-21D5,"
    "2200-22FF,2308-230B,2320-23E1,25A0-25CB,2713,27E6-27FC,2A00-2A06,2A7D-2A86,"
    "1D400-1D4CF,1D504-1D56B,1D5A0-1D5D3,1D6A4-1D755,1D7CE-1D7E1"
)
PRIMES = range(0x2032, 0x2035)

font = ttLib.TTFont(Path(sys.argv[1]), recalcTimestamp=False)
# Chromium does not choose the forms for scripts, and a prime is always in one.
small_primes = {prime: font.getBestCmap()[prime] + ".st" for prime in PRIMES}
for table in font["cmap"].tables:
    if table.isUnicode():
        table.cmap.update(small_primes)
options = subset.Options(hinting=False, layout_features=["dtls"], name_IDs=[0, 1, 2, 4, 6])
options.desubroutinize = True
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=subset.parse_unicodes(KEPT))
subsetter.subset(font)
for record in font["name"].names:
    if record.nameID in (1, 4, 6):
        record.string = "BetahatMath"
font["CFF "].cff.fontNames = ["BetahatMath"]
font.flavor = "woff2"
font.save(Path(__file__).with_name("Math.woff2"))
