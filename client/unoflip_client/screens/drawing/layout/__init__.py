"""Where everything goes at the table.

The *felt* is the middle, with the piles. A *plate* is a seat's place, with its name and cards. The
*ring* is the felt with the plates around it. A *band* is whatever stands above the prompt.
"""
