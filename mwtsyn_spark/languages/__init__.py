"""A folder for each language, named by its code. Being here is all the registration it needs.

language.toml  its name, default encoder and dictionaries, and the words typed in sheets
rules.toml     its closed words, inflections, spellings and accents
cues.toml      the phrases with which its texts relate two terms
"""
