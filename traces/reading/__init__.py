"""From whatever a logger or a spreadsheet saved to traces, in three steps.

`delimited` and `workbook` find the table. `columns` and `clock` say what it holds. `game_log` and `board_log`
turn that into recordings. `reader` joins them.
"""
