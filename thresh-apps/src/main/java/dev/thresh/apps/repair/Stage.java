package dev.thresh.apps.repair;

/** How far a repair has come. */
enum Stage {
  /** A look at a few strips with no belief in damage, which therefore doubts nothing. */
  PREVIEW,

  /** Ordered axes are predicted with cosines, which cannot take damage for structure. */
  COSINES,

  /** Their bases are learned from the estimate, now that most of the damage is out of it. */
  LEARNED
}
