---
crew: [cook]
