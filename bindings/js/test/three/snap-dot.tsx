import { useThree } from '@react-three/fiber';
import { Picker } from 'pick3d/three';
import { useEffect, useRef } from 'react';
import type { Mesh } from 'three';

export function SnapDot() {
  const { scene, camera, gl } = useThree();
  const dot = useRef<Mesh>(null!);
  useEffect(() => {
    const picker = new Picker(scene, camera, gl.domElement);
    picker.configure(dot.current, { ignored: true });
    const move = (event: PointerEvent) => {
      const snap = picker.snap(event, { kinds: ['corner', 'center', 'edge'] });
      dot.current.visible = snap !== null;
      if (snap) dot.current.position.copy(snap.point);
    };
    gl.domElement.addEventListener('pointermove', move);
    return () => {
      gl.domElement.removeEventListener('pointermove', move);
      picker.dispose();
    };
  }, [scene, camera, gl]);
  return (
    <mesh ref={dot} name="dot" visible={false}>
      <sphereGeometry args={[0.05]} />
    </mesh>
  );
}
