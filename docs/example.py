"""A tour on simulated screens. Run it as a script, or open it as a notebook in Jupyter (with Jupytext) or VS Code."""

# %% Simulated Bayes factors stand in for `read_screens("bf.tsv")`.
from jloe_engine import Screens, analyse, call, rescue, selective, simulate_panel

panel = simulate_panel({"LUNG": 30, "SKIN": 20, "BREAST": 20})
mine = simulate_panel({"SKIN": 4}, seed=1)

# %% Essential genes at 5% FDR, with the panel's evidence.
calls = call(mine, panel=panel, max_fdr=0.05)
print(calls)
calls.table.to_csv("simulated_calls.csv")
calls.plot()

# %% Why one gene was called, or was not.
print(calls.why("PSMD4"))

# %% The paper's analyses: what one screen misses, and what JLOE brings back.
skin = analyse(panel, tissue="SKIN")
print(skin.fit)
print(rescue(panel, tissue="SKIN").log_odds.loc[["SOX10", "MITF"]].round(1).iloc[:, :3])
skin.saturation.plot(width_mm=85)

# %% What skin needs that the other tissues don't.
print(selective(panel.tissue("SKIN"), panel).table.head())

# %% Any DataFrame of genes by screens will do, with its sample table.
table = Screens.from_frame(mine.scores, samples=mine.samples, name="simulated scores")
print(table.samples)
