"""Prompts and limits that config removes: allow rules, bypass modes, settings and open networks."""
