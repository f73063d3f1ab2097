<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="ctf" name="CTF" class="org.weft.formats.ctf.CtfImporter"/>
  </extension>
</plugin>
