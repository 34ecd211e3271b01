"""What becomes of a letter: policy, routing, proof, holds, and running its actions."""
