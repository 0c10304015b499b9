"""What only a browser needs: MathML, plots, and the page's style and script."""
