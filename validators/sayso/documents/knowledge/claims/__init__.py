"""Reading what a decision record says about others.

`sentences` reduces a text to shapes such as "<self> narrows <ref>", `clauses` finds the subject and the object of each
verb, and `forms` says what they claim. `signs` keeps the doubts that remain where no form fits.
A new word goes into `lexicon`, another wording or language into `rewording`, and a new kind of sentence into `forms`.
"""
