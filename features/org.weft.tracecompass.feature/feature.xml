<?xml version="1.0" encoding="UTF-8"?>
<feature id="org.weft.tracecompass.feature" label="Weft CTF Importer" version="0.1.0.qualifier">
  <plugin id="org.weft.formats.ctf" version="0.0.0"/>
</feature>
