"""Where facts come from: GitHub, ecosyste.ms, people's files and the demo's sample."""
