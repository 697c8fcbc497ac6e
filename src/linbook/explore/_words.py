"""The engine's own words: its buttons, notices and badges."""

from linbook._language import WordTable

_ENGLISH = {
    "play": "Play",
    "pause": "Pause",
    "reset": "Reset",
    "next_panel": "Next panel",
    "copy_link": "Copy link",
    "copied": "Copied",
    "in_address_bar": "In address bar",
    "no_script": "The controls need JavaScript. This is the starting state.",
    "old_browser": "The controls need a newer browser: this one has no DecompressionStream. "
    "This is the starting state.",
    "damaged": "The controls are off, as this figure's data could not be read. "
    "This is the starting state.",
    "nearest_stop": "The link gave a value that this slider does not have. "
    "This is the nearest one.",
    "unknown_setting": "The link gave a setting that this figure does not have. "
    "This is the starting state.",
    "not_drawn": "This state could not be drawn. {error}",
    "degenerate": "Degenerate: {error}",
    "undefined": "{readout} is undefined",
    "no_value": "undefined",
    "infinite": "{readout} is infinite",
    "off_the_chart": "Off the chart",
}
WORDS = WordTable("explore", _ENGLISH)
