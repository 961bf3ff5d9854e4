"""An agent meets a real robot."""
