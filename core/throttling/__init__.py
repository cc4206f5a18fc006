"""Rate limits: `rates` names them, and `limits` spends them."""
