<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension-point id="org.weft.analysis.analyses" name="Analyses" schema="schema/analyses.exsd"/>
  <extension point="org.weft.analysis.analyses">
    <analysis id="info" section="Summary" class="org.weft.analysis.Info"
        description="Print a trace's format, size, messages and anomalies."/>
    <analysis id="graph" class="org.weft.analysis.structure.LoopAnalysis"
        description="Print the loop nest of the busiest class of ranks, or of --ranks merged."/>
    <analysis id="similar" class="org.weft.analysis.structure.Similar"
        description="Find where the stretch from --start to --end occurs again."/>
    <analysis id="findings" class="org.weft.analysis.Findings"
        description="List what costs time, and what to do about it."/>
  </extension>
</plugin>
