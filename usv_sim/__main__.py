from usv_sim.cli.main import main

main()
