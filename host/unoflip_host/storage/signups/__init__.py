"""Reading a sign-up sheet, as spreadsheets, form tools and people save it.

The text is split with each likely separator, which gives several *readings*. The one with the best
header line wins. With no header, the sheet must have one name a line, perhaps with a seed. Where
the column of the names is in doubt, the organiser is asked, rather than guessed for.
"""
