"""The support check decides in code whether a written draft says only what its sources say."""
