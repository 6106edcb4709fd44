version: 1
description: Flat, deep and endless. A scenario's `origin` moves it.
origin: {lat: 0.0, lon: 0.0}
