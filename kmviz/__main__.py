from kmviz.cli import main

raise SystemExit(main())
