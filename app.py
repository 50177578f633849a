"""Start the dashboard: `python app.py [INPUT...]`."""

from dashboard.start import main

if __name__ == "__main__":
    main()
