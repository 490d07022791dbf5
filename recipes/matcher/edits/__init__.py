"""Pairs made by rule, for what written and labelled pairs hold too little of."""
