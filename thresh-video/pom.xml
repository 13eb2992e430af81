<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.thresh</groupId>
    <artifactId>thresh</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>thresh-video</artifactId>
  <description>Video files as one more format, through FFmpeg.</description>

  <properties>
    <module.name>dev.thresh.video</module.name>
    <surefire.useModulePath>false</surefire.useModulePath>
    <javacpp.version>1.5.14</javacpp.version>
    <ffmpeg.version>8.1.2-${javacpp.version}</ffmpeg.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.thresh</groupId>
      <artifactId>thresh-io</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ffmpeg</artifactId>
      <version>${ffmpeg.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>ffmpeg</artifactId>
      <version>${ffmpeg.version}</version>
      <classifier>${platform}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
      <classifier>${platform}</classifier>
    </dependency>
  </dependencies>
</project>
