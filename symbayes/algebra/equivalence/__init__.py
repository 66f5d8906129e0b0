"""Whether formulas agree: proved by canonical forms, or else worked out exactly wherever they could differ."""
