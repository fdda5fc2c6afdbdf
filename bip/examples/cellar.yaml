# bip simulate cellar.yaml
facts:
  - Ann and Bo are in the hall.
  - Ann knows that if Bo is in the cellar, then Bo is wet.
  - Ann knows that Bo wants to be in the cellar.
  - Ann knows that Bo does not want to be wet.
  - Ann does not want Bo to be wet.
questions:
  - Where is Bo?
