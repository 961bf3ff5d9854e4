"""How a run is rewound, replayed and paced."""
