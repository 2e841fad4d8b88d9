"""The web app: projects, labelling, review, the graph and the jobs behind them."""
