---
cargo: [rum]
