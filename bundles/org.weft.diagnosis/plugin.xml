<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.analysis.analyses">
    <analysis id="profile" section="Profile" class="org.weft.diagnosis.Profile"
        description="Print the calls and the time of each region."/>
    <analysis id="waits" section="Waits" findings="true" class="org.weft.diagnosis.waits.WaitAnalysis"
        description="Print the wait states, their causes and the critical path."/>
    <analysis id="calltree" class="org.weft.diagnosis.CallTree"
        description="Print the time of each call path, and its spread over the ranks."/>
    <analysis id="outliers" findings="true" class="org.weft.diagnosis.outliers.Outliers"
        description="Find slow iterations, and ranks with unusual loads."/>
    <analysis id="overheads" section="Overheads" class="org.weft.diagnosis.overheads.Overheads"
        description="Classify the time that is no useful work, by region, thread and node."/>
    <analysis id="efficiencies" section="Efficiencies" findings="true" class="org.weft.diagnosis.overheads.Efficiencies"
        description="Print load balance, serialisation and transfer, for the run and its phases."/>
    <analysis id="internals" section="Internals" class="org.weft.diagnosis.Internals"
        description="Name the algorithms inside MPI's collectives, from their own messages."/>
    <analysis id="io" section="I/O" findings="true" class="org.weft.diagnosis.io.FileAnalysis"
        description="Print how files are read and written, down to the system's calls."/>
    <analysis id="events" class="org.weft.diagnosis.CallSearch"
        description="List the calls, or search them."/>
    <analysis id="trust" findings="true" class="org.weft.diagnosis.Trust"
        description="Say how far the trace can be believed."/>
  </extension>
</plugin>
