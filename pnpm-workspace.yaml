packages:
  - packages/*
  - apps/*
  - tools/*
  - bench
  - conformance
  - integration
