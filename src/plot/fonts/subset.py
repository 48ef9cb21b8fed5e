"""Makes the four faces in this folder: python subset.py FOLDER_WITH_LIBERATION_SANS_2

A subset is a modified version, which the licence forbids to carry the reserved name, so it is renamed.
"""

import sys
from pathlib import Path

from fontTools import subset, ttLib

# Latin, accents, Greek, Cyrillic, Vietnamese, punctuation, currency, arrows, mathematics, shapes.
KEPT = "20-17F,218-21B,2C6-2DD,370-3F6,400-45F,490-491,1EA0-1EF9,2010-20AC,2100-2265,25A0-25CF"

for style in ["Regular", "Bold", "Italic", "BoldItalic"]:
    font = ttLib.TTFont(Path(sys.argv[1]) / f"LiberationSans-{style}.ttf", recalcTimestamp=False)
    options = subset.Options(
        hinting=False, layout_features=[], name_IDs=[0, 1, 2, 4, 6, 13], notdef_outline=True
    )
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "kern", "gasp"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(KEPT))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6):
            record.string = str(record).replace("Liberation", "Betahat")
    font.save(Path(__file__).with_name(f"{style}.ttf"))
