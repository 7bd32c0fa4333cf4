---
leaver_default: 1
