site_name: Gameworks
site_dir: out/site
use_directory_urls: false  # so that the site also opens from a disk
exclude_docs: tools/
hooks: [docs/tools/repository.py, docs/tools/reference.py]
watch: [README.md, gameworks]

# A pattern takes the pages that are not named, so a new page needs no line here.
nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-questions.md
      - tutorials/card-game.md
      - tutorials/*.md
  - How-to:
      - how-to/analyses.md
      - how-to/python.md
      - how-to/learning.md
      - how-to/policies.md
      - how-to/test-rules.md
      - how-to/own-game.md
      - how-to/*.md
  - Reference:
      - reference/command-line.md
      - reference/api.md
      - reference/kit.md
      - reference/decisions.md
      - reference/piles.md
      - reference/dice.md
      - reference/resources.md
      - reference/places.md
      - reference/card-sheets.md
      - reference/table.md
      - reference/compiled-python.md
      - reference/*.md
      - Games: reference/games/*.md
  - Explanation:
      - explanation/methods.md
      - explanation/findings.md
      - explanation/*.md
not_in_nav: repository/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the theme's own would be fetched from another site
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - literate-nav
  - mkdocstrings:
      handlers:
        python:
          options:
            # These members serve Gameworks itself.
            filters: ["!^_", "!^(entries|leaves|ledger|model_config|record|record_type)$"]
            inherited_members: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
